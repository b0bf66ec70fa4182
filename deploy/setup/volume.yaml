# The run's folder. Only the head mounts it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: runs
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 100Gi }
