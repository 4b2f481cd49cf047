# Packages a finished build, and compiles nothing. Run it through `make package`, which pins each
# `host` library to the one that the build linked; their own metadata then gives the run
# dependencies.
package:
  name: graphkiln
  version: ${{ env.get("GRAPHKILN_VERSION") }}

build:
  script:
    env:
      BUILD: ${{ env.get("GRAPHKILN_BUILD") }}
      CMAKE: ${{ env.get("GRAPHKILN_CMAKE") }}
    content: |
      "$CMAKE" --install "$BUILD" --prefix "$PREFIX" --strip
      cp "$PREFIX/share/graphkiln/LICENSE" .
  dynamic_linking:
    # Fail if a program links a library that no run dependency provides.
    overlinking_behavior: error
    missing_dso_allowlist: [ld-linux*, libc.so.*, libm.so.*]

requirements:
  host:
    - libabseil
    - libarrow
    - libgcc
    - libgrpc
    - libhwy
    - libparquet
    - libprotobuf
    - libstdcxx
    - libtorch
    - llvm-openmp
    - if: x86_64
      then: mkl
    - openssl
    - prometheus-cpp
    - pugixml
    - zlib
  run:
    - __glibc >=${{ glibc }}
    - libgcc >=${{ gxx | split(" ") | first }}
    - libstdcxx >=${{ gxx | split(" ") | first }}
    - if: x86_64
      then: ${{ pin_compatible("mkl") }}
    # gRPC's CMake config looks for its headers.
    - zlib

about:
  summary: A gRPC service that learns from your graphs, generates new ones and embeds their nodes
  license: MIT
  license_file: LICENSE
