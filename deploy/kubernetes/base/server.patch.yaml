# What the pods that serve and those that train have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Kubernetes would name these variables GRAPHKILN_*, as the server's flags are.
      enableServiceLinks: false
      # Longer than the drain delay and the grace together.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: graphkiln
          env:
            - {name: GRAPHKILN_TOKEN_FILE, value: /secrets/token}
            - {name: GRAPHKILN_GRACE, value: "20"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 20
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: store, mountPath: /store}
            - {name: token, mountPath: /secrets, readOnly: true}
      volumes:
        - name: store
          persistentVolumeClaim: {claimName: graphkiln-store}
        - name: token
          secret: {secretName: graphkiln-token, defaultMode: 0440}
