# `make demo`: fine-tune the bundled model on a few labelled programmes (they are fiction).
task: stories
root: runs/demo
data:
  train: [examples/corpus/train.jsonl]
  validation: [examples/corpus/validation.jsonl]
  test: [examples/corpus/test.jsonl]
start_from: fast
training: {epochs: 4}
