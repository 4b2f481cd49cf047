# Needs a Secret, graphkiln-token, with the key `token`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# nginx.conf names this too.
namespace: graphkiln

labels:
  - pairs: {app.kubernetes.io/name: graphkiln}
    includeSelectors: true

resources:
  - namespace.yaml
  - store.yaml
  - serve.yaml
  - train.yaml
  - balancer.yaml

patches:
  - path: server.patch.yaml
    target:
      kind: Deployment
      name: graphkiln-(serve|train)

configMapGenerator:
  - name: graphkiln-balancer
    files: [nginx.conf]
