# One run. Deleting it leaves the namespace and the volume, which are in setup/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pyengines
resources:
  - network-policy.yaml
  - ray-job.yaml
# Put the names under which you pushed the images in newName.
images:
  - { name: pyengines-cpu, newName: pyengines-cpu }
  - { name: pyengines-gpu, newName: pyengines-gpu }
