# The bundled speaker model.
task: speakers
root: runs/fast-speakers
data:
  train:
    - ../shared/data/speakers/cnn/train.jsonl.gz
    - ../shared/data/speakers/whitehouse/train.jsonl.gz
    - ../shared/data/speakers/changelog/train.jsonl.gz
    - ../shared/data/stories/optech_podcast/train.jsonl.gz
    - ../shared/data/stories/qmsum_*/train.jsonl.gz
  validation:
    - ../shared/data/speakers/cnn/validation.jsonl.gz
    - ../shared/data/speakers/whitehouse/validation.jsonl.gz
    - ../shared/data/speakers/changelog/validation.jsonl.gz
    - ../shared/data/stories/qmsum_*/validation.jsonl.gz
model: {name: fast}
examples:
  shuffles: 5
  weights: {cnn: 2, whitehouse: 0.8, changelog: 1, optech_podcast: 0.5}
training: {epochs: 5, patience: 5}
bundle: storyseam/bundled
