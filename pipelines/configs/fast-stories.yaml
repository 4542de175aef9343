# The bundled story model.
task: stories
root: runs/fast-stories
data:
  train:
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/train.jsonl.gz
    - ../shared/data/stories/voa_newscasts/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/optech_podcast/train.jsonl.gz
    - ../shared/data/stories/qmsum_*/train.jsonl.gz
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/allsides_news/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/onestop_english/train.jsonl.gz
    - ../shared/data/stories/reuters_c50/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
  validation:
    - ../shared/data/stories/bbc_global_news/validation.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/validation.jsonl.gz
    - ../shared/data/stories/tv_captions/validation.jsonl.gz
    - ../shared/data/stories/voa_newscasts/validation.jsonl.gz
    - ../shared/data/stories/changelog_news/validation.jsonl.gz
    - ../shared/data/stories/optech_podcast/validation.jsonl.gz
model: {name: fast, members: 3, token_distances: [1, 2]}
examples:
  shuffles: 7
  weights:
    bbc_global_news: 3.5
    cnn_newsscape: 3.5
    voa_newscasts: 4
    changelog_news: 1.8
    optech_podcast: 0.3
    qmsum_ami: 0.05
    qmsum_committee: 0.1
    abc_rural: 1.2
    abc_science: 0.8
    allsides_news: 0.2
    bbc2225: 1
    onestop_english: 1.2
    reuters_c50: 0.15
    wikinews: 1.2
training: {epochs: 7, patience: 7}
bundle: storyseam/bundled
