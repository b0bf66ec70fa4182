apiVersion: v1
kind: Namespace
metadata:
  name: pyengines
  labels:
    pod-security.kubernetes.io/enforce: restricted
