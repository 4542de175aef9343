# kubectl apply -k serving/deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes.yaml
images:
  # Build segment.Dockerfile, push it where the cluster can pull it, and name it here.
  - name: storyseam-segment
    newName: registry.example.org/storyseam-segment
    newTag: 0.1.0
configMapGenerator:
  - name: storyseam-config
    files: [models.config, batching.config, monitoring.config]
