apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # A cluster seldom has a GPU to spare, so an old pod leaves before a new one comes.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: server
          env:
            # With auto, a pod that can't use its GPU would fall back to the CPU.
            - {name: GRAPHKILN_DEVICE, value: cuda}
          resources:
            limits: {nvidia.com/gpu: 1, memory: 16Gi}
