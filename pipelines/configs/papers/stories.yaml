# The exact recipe of Tsunoo, Bell and Renals (2017), sections 2.6 and 3.1. The paper's own corpus
# is TDT2: point data at a copy of it.
task: stories
root: runs/paper-stories
data:
  train:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/allsides_news/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/onestop_english/train.jsonl.gz
    - ../shared/data/stories/reuters*/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
  validation:
    - ../shared/data/stories/abc_*/validation.jsonl.gz
    - ../shared/data/stories/allsides_news/validation.jsonl.gz
    - ../shared/data/stories/bbc2225/validation.jsonl.gz
    - ../shared/data/stories/onestop_english/validation.jsonl.gz
    - ../shared/data/stories/reuters*/validation.jsonl.gz
    - ../shared/data/stories/wikinews/validation.jsonl.gz
    - ../shared/data/stories/bbc_global_news/validation.jsonl.gz
  test:
    - ../shared/data/stories/abc_*/test.jsonl.gz
    - ../shared/data/stories/allsides_news/test.jsonl.gz
    - ../shared/data/stories/bbc2225/test.jsonl.gz
    - ../shared/data/stories/onestop_english/test.jsonl.gz
    - ../shared/data/stories/reuters*/test.jsonl.gz
    - ../shared/data/stories/wikinews/test.jsonl.gz
    - ../shared/data/stories/bbc_global_news/test.jsonl.gz
model:
  name: hierarchical_rnn
  topics: 150
  units: 256
  word_layer: rnn
  pooling: average
  sentence_layer: bilstm
  sigmoid_layer: true
  bypass: true
  initializer: uniform
text: {vocabulary: 103704, min_count: 1}
examples: {shuffles: 30}
training:
  epochs: 30
  patience: 30
  batch_size: 1
  optimizer: sgd
  learning_rate: 1.0
  schedule: halve
  word_rnn_clip: 0.5
decoder: {stay: 0.8, scales: [1]}
