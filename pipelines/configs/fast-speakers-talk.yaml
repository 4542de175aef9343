# The bundled speaker model: that of fast-speakers.yaml, trained further on talk and read scripts.
# Changelog's talk shows stay out, since some of their episodes are in changelog's test split.
task: speakers
name: fast
root: runs/fast-speakers-talk
start_from: fast
data:
  train:
    - ../shared/data/speakers/cnn/train.jsonl.gz
    - ../shared/data/speakers/whitehouse/train.jsonl.gz
    - ../shared/data/speakers/changelog/train.jsonl.gz
    - ../shared/data/stories/qmsum_*/train.jsonl.gz
    - ../shared/data/stories/optech_podcast/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/datatalks/train.jsonl.gz
    - ../shared/data/stories/lex_fridman/train.jsonl.gz
    - ../shared/data/stories/inside_view/train.jsonl.gz
    - ../shared/data/stories/chaincode_podcast/train.jsonl.gz
    - ../shared/data/stories/bitcoin_explained/train.jsonl.gz
    - ../shared/data/stories/oxide_friends/train.jsonl.gz
    - ../shared/data/stories/ethereum_calls/train.jsonl.gz
    - ../shared/data/stories/tc39_plenary/train.jsonl.gz
  validation:
    - ../shared/data/speakers/cnn/validation.jsonl.gz
    - ../shared/data/speakers/whitehouse/validation.jsonl.gz
    - ../shared/data/speakers/changelog/validation.jsonl.gz
    - ../shared/data/stories/qmsum_ami/validation.jsonl.gz
    - ../shared/data/stories/changelog_news/validation.jsonl.gz
    - ../shared/data/stories/datatalks/validation.jsonl.gz
    - ../shared/data/stories/inside_view/validation.jsonl.gz
examples:
  shuffles: 3
  whole_share: 0
  articles:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
  weights:
    cnn: 1.3
    whitehouse: 0.25
    changelog: 0.3
    qmsum_committee: 0.4
    optech_podcast: 0.12
    datatalks: 0.35
    lex_fridman: 0.4
    inside_view: 0.6
    oxide_friends: 0.4
    ethereum_calls: 0.4
    tc39_plenary: 0.15
training:
  epochs: 3
  batch_tokens: 20000
  optimizer: muon
  learning_rate: 0.0007
  precision: mixed_bfloat16
  start_share: 0.4
decoder: {threshold: 0.4}
bundle: storyseam/bundled
