# The multilingual model's pieces and their vectors, and a small model to check them with.
# New vectors need a new model: run multilingual-stories after this.
task: stories
root: runs/multilingual-vectors
name: multilingual
data:
  train: [../shared/data/stories/voa_newscasts/train.jsonl.gz]
  validation: [../shared/data/stories/voa_newscasts/validation.jsonl.gz]
vectors:
  pieces: multilingual
  passages: 4000
  steps: 800
  # No German or Finnish is among these, so either can be left out of training wholly.
  train:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
    - ../shared/data/stories/orangesum_fr/train.jsonl.gz
    - ../shared/data/stories/prensa_es/train.jsonl.gz
    - ../shared/data/stories/xinwenlianbo_zh/train.jsonl.gz
model: {name: fast}
examples: {shuffles: 1}
training: {epochs: 1}
bundle: storyseam/bundled
