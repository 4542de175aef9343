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
    # That split has 44 boundaries, too few to choose a decoder by. Nothing here trains on this one.
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
  test:
    - ../shared/data/stories/abc_*/test.jsonl.gz
    - ../shared/data/stories/allsides_news/test.jsonl.gz
    - ../shared/data/stories/bbc2225/test.jsonl.gz
    - ../shared/data/stories/onestop_english/test.jsonl.gz
    - ../shared/data/stories/reuters*/test.jsonl.gz
    - ../shared/data/stories/wikinews/test.jsonl.gz
    - ../shared/data/stories/bbc_global_news/test.jsonl.gz
model: {name: hierarchical_rnn, topics: 150, units: 256, dropout: 0.2}
examples: {shuffles: 2, story_sentences: 24}
training: {epochs: 2}
decoder: {scales: [0.2, 0.3, 0.4, 0.5, 1], adaptations: [0, 0.5]}
