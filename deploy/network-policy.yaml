# The run's pods hear from this namespace alone, and reach only it and the cluster's DNS.
# KubeRay's operator asks the head how the job is doing, so it must run in this namespace too.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pyengines
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/part-of: pyengines }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {}
      # All but 10001. `ray start` always opens that for Ray Client, which nothing here uses.
      ports:
        - { port: 1, endPort: 10000, protocol: TCP }
        - { port: 10002, endPort: 65535, protocol: TCP }
  egress:
    - to:
        - podSelector: {}
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
      ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
