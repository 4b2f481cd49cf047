# A Service alone balances connections, and a gRPC client makes only one. This balances calls.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: graphkiln-balancer
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: balancer}
  template:
    metadata:
      labels: {app.kubernetes.io/component: balancer}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: balancer}
      containers:
        - name: nginx
          image: docker.io/nginxinc/nginx-unprivileged:1.28-alpine
          command: [nginx, -c, /config/nginx.conf]
          ports:
            - {name: grpc, containerPort: 50051}
          readinessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 5
          lifecycle:
            # Time for the Service to stop sending connections here.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: graphkiln-balancer}
        - name: scratch
          emptyDir: {}
---
# The address for clients.
apiVersion: v1
kind: Service
metadata:
  name: graphkiln
spec:
  selector: {app.kubernetes.io/component: balancer}
  ports:
    - {name: grpc, port: 50051, appProtocol: kubernetes.io/h2c}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: graphkiln-balancer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: balancer}
