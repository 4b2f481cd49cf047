# Each replica runs one job at a time. It finds jobs in the store, so it needs no Service, and an
# evicted job resumes from its snapshot, so it needs no disruption budget.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: graphkiln-train
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: train}
  template:
    metadata:
      labels: {app.kubernetes.io/component: train}
    spec:
      containers:
        - name: server
          env:
            - {name: GRAPHKILN_ROLE, value: train}
          resources:
            limits: {cpu: 4, memory: 8Gi}
