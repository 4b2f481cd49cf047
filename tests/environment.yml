# What tests, benchmarks and linters need beyond the build: independent clients and peers.
name: graphkiln-tools
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch=2.10.0=cpu*
  - numpy=2
  - scipy=1
  - networkx=3
  - pyarrow=24
  - pandas=3
  - scikit-learn=1
  - pytorch_geometric=2.7
  - gensim=4
  - rdkit
  - grpcio=1.78
  - grpcio-tools=1.78
  - tqdm
  - pytest=9
  - grpcurl=1.9
  - buf=1.66
  - clang-22=22  # clang-tidy needs its headers
  - clang-format=22
  - clang-tools=22
  - ruff=0.16
  - mypy
  - types-protobuf
