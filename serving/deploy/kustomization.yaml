# kubectl apply -k serving/deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes.yaml
configMapGenerator:
  - name: storyseam-config
    files: [models.config, batching.config, monitoring.config]
