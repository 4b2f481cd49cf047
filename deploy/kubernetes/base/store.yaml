apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: graphkiln-store
spec:
  accessModes: [ReadWriteMany]
  # Not left to the cluster's default: a lock on a folder must hold across nodes, and NFS's doesn't.
  storageClassName: cephfs
  resources:
    requests:
      storage: 50Gi
