# The base, with the CUDA image and one NVIDIA GPU for each server.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../base

images:
  - {name: graphkiln, newTag: cuda}

patches:
  - path: gpu.patch.yaml
    target:
      kind: Deployment
      name: graphkiln-(serve|train)
