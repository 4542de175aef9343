# The bundled speaker model.
# Changelog's talk shows stay out, since some of their episodes are in changelog's test split.
task: speakers
name: fast
root: runs/fast-speakers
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
# Narrower than the default, for half the work.
model:
  name: fast
  token_units: 64
  token_distances: [1, 2]
  units: 128
examples:
  shuffles: 6
  whole_share: 0
  clause_share: 0.2
  articles:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
  weights:
    cnn: 1.6
    whitehouse: 0.7
    changelog: 0.9
    qmsum_ami: 1.8
    qmsum_committee: 0.5
    optech_podcast: 0.3
    datatalks: 0.6
    lex_fridman: 0.6
    inside_view: 0.8
    oxide_friends: 0.5
    ethereum_calls: 0.5
    tc39_plenary: 0.2
training: {epochs: 12, patience: 12, batch_tokens: 24000, learning_rate: 0.003}
decoder: {threshold: 0.4}
bundle: storyseam/bundled
