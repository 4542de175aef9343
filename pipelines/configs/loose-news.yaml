# The story model of Tsunoo et al. (2017) at the paper's sizes, with the default, quicker recipe.
task: stories
root: runs/loose-news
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
model: {name: hierarchical_rnn, topics: 150, units: 256, dropout: 0.1}
examples: {shuffles: 3, story_sentences: 16}
training: {epochs: 2}
# BBC's validation split has 44 boundaries, too few to choose these by. They are the best on it and
# BBC's train split together, which this model does not learn from, and on the pseudo-programmes.
decoder: {scales: [0.3], adaptations: [0.5]}
