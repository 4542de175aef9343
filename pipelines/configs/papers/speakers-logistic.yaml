# A rival in Meng et al. (2017): logistic regression on unigrams and bigrams.
task: speakers
root: runs/logistic
name: logistic
data:
  train: [../shared/data/speakers/cnn/train.jsonl.gz]
  validation: [../shared/data/speakers/cnn/validation.jsonl.gz]
  test: [../shared/data/speakers/cnn/test.jsonl.gz]
model: {name: ngrams, classifier: logistic, buckets: 262144}
training: {epochs: 4}
sweep: {training.learning_rate: [0.003, 0.01, 0.03]}
