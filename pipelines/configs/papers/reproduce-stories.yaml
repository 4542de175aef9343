# `storyseam reproduce stories`. Every experiment shares this data, these sizes and this recipe.
# The paper's own are in stories.yaml, which the command takes too.
task: stories
root: runs/reproduce
data:
  train:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/onestop_english/train.jsonl.gz
    - ../shared/data/stories/reuters*/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
  validation:
    - ../shared/data/stories/abc_*/validation.jsonl.gz
    - ../shared/data/stories/bbc2225/validation.jsonl.gz
    - ../shared/data/stories/onestop_english/validation.jsonl.gz
    - ../shared/data/stories/reuters*/validation.jsonl.gz
    - ../shared/data/stories/wikinews/validation.jsonl.gz
    - ../shared/data/stories/bbc_global_news/validation.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/validation.jsonl.gz
  test:
    - ../shared/data/stories/abc_*/test.jsonl.gz
    - ../shared/data/stories/bbc2225/test.jsonl.gz
    - ../shared/data/stories/onestop_english/test.jsonl.gz
    - ../shared/data/stories/reuters*/test.jsonl.gz
    - ../shared/data/stories/wikinews/test.jsonl.gz
    - ../shared/data/stories/bbc_global_news/test.jsonl.gz
model: {name: hierarchical_rnn, topics: 150, units: 96, dropout: 0.3}
text: {vocabulary: 15000}
examples: {shuffles: 6, story_sentences: 16}
training: {epochs: 6}
decoder: {scales: [0.2, 0.35, 0.6, 1], adaptations: [0, 0.5]}
