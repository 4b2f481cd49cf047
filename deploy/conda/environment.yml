# What `make package` needs beyond the build.
name: graphkiln-packaging
channels:
  - conda-forge
dependencies:
  - rattler-build=0.63
  - python=3.12
  - pip
