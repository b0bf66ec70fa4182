# What outlives a run: the namespace, which also holds KubeRay's operator, and the trained nets.
# Apply it once. Deleting it deletes both.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pyengines
resources:
  - namespace.yaml
  - volume.yaml
