# A rival in Meng et al. (2017): a random guess, at the rate of changes in training.
task: speakers
root: runs/random
name: random
data:
  train: [../shared/data/speakers/cnn/train.jsonl.gz]
  validation: [../shared/data/speakers/cnn/validation.jsonl.gz]
  test: [../shared/data/speakers/cnn/test.jsonl.gz]
model: {name: random_guess}
training: {epochs: 1, learning_rate: 0.05}
decoder: {threshold: 0.5}
