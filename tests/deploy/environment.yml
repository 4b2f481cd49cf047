# The programs that deploy/ is tested against. They are large, so `make test` does without them.
name: graphkiln-deploy
channels:
  - conda-forge
dependencies:
  - docker-compose
  - etcd
  - kubernetes-client>=1.30
  - kubernetes-server>=1.30
  - kustomize=5
  - nginx>=1.27.3
  - prometheus
