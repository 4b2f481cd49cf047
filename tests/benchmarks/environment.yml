# PyG's fastest loader needs pyg-lib, which conda-forge builds only for this older PyTorch.
name: graphkiln-loader
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch=2.7.1=cpu*
  - pytorch_geometric=2
  - pyg-lib=0.4
