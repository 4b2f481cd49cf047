# The replicas that take every call. The autoscaler sets their number.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: graphkiln-serve
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: serve}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/component: serve}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: serve}
      containers:
        - name: server
          env:
            - {name: GRAPHKILN_ROLE, value: serve}
            # Time for the balancer to see that the pod has left DNS.
            - {name: GRAPHKILN_DRAIN_DELAY, value: "15"}
          # The server sizes its workers and budgets by the limits.
          resources:
            limits: {cpu: 2, memory: 4Gi}
---
# Headless: DNS lists the pods that are ready, and the balancer chooses among them.
apiVersion: v1
kind: Service
metadata:
  name: graphkiln-serve
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: serve}
  ports:
    - {name: grpc, port: 50051, appProtocol: kubernetes.io/h2c}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: graphkiln-serve
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: serve}
---
# The metric comes from Prometheus, through ../prometheus-adapter.yaml.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: graphkiln-serve
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: graphkiln-serve}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Pods
      pods:
        metric: {name: graphkiln_queue_depth}
        target: {type: AverageValue, averageValue: 4}
