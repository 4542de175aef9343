# `accurate`: the bundled story model, trained further with the sentence encoder's vectors.
# Encoding is the cost, so a few loose corpora are used many times over.
task: stories
root: runs/accurate-stories
data:
  train:
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/train.jsonl.gz
    - ../shared/data/stories/voa_newscasts/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/optech_podcast/train.jsonl.gz
    - ../shared/data/stories/abc_rural/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
  validation:
    - ../shared/data/stories/bbc_global_news/validation.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/validation.jsonl.gz
    - ../shared/data/stories/tv_captions/validation.jsonl.gz
    - ../shared/data/stories/voa_newscasts/validation.jsonl.gz
    - ../shared/data/stories/changelog_news/validation.jsonl.gz
start_from: fast
model: {name: accurate}
examples:
  shuffles: 4
  bare_share: 0.08
  weights:
    bbc_global_news: 2.5
    cnn_newsscape: 2.5
    voa_newscasts: 2
    changelog_news: 1
    optech_podcast: 0.07
    abc_rural: 1.5
    bbc2225: 0.8
    wikinews: 1.5
training: {epochs: 4, patience: 4, learning_rate: 0.001, precision: mixed_bfloat16}
bundle: storyseam/bundled
