# A rival in Meng et al. (2017): a convolutional network without context.
task: speakers
root: runs/cnn
name: cnn
data:
  train: [../shared/data/speakers/cnn/train.jsonl.gz]
  validation: [../shared/data/speakers/cnn/validation.jsonl.gz]
  test: [../shared/data/speakers/cnn/test.jsonl.gz]
model: {name: sentence_cnn, units: 200}
# A record of 1,800 tokens holds about 100 gaps, the paper's mini-batch.
examples: {window_tokens: 1800}
training: {optimizer: adam, schedule: constant, batch_size: 1, epochs: 10, patience: 1}
sweep:
  model.dropout: [0.1, 0.3]
  training.learning_rate: [0.0003, 0.0009]
