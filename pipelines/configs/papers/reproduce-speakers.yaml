# `storyseam reproduce speakers`. Every experiment shares this data, these sizes and this recipe.
# The paper's own, with its search, are in speakers.yaml, which the command takes too.
task: speakers
root: runs/reproduce
data:
  train: [../shared/data/speakers/cnn/train.jsonl.gz]
  validation: [../shared/data/speakers/cnn/validation.jsonl.gz]
  test: [../shared/data/speakers/cnn/test.jsonl.gz]
model: {name: context_rnn, units: 48, dropout: 0.3}
text: {vocabulary: 10000}
examples: {window_tokens: 1800}
training: {optimizer: adam, learning_rate: 0.005, batch_size: 4, epochs: 4}
