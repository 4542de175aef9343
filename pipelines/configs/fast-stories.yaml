# The story model from nothing. accurate-stories.yaml and fast-stories-taught.yaml go on from it.
task: stories
root: runs/fast-stories
data:
  train:
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/train.jsonl.gz
    - ../shared/data/stories/voa_newscasts/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/datatalks/train.jsonl.gz
    - ../shared/data/stories/lex_fridman/train.jsonl.gz
    - ../shared/data/stories/inside_view/train.jsonl.gz
    - ../shared/data/stories/chaincode_podcast/train.jsonl.gz
    - ../shared/data/stories/bitcoin_explained/train.jsonl.gz
    - ../shared/data/stories/bitcoin_talks/train.jsonl.gz
    - ../shared/data/stories/changelog_friends/train.jsonl.gz
    - ../shared/data/stories/js_party/train.jsonl.gz
    - ../shared/data/stories/ship_it/train.jsonl.gz
    - ../shared/data/stories/oxide_friends/train.jsonl.gz
    - ../shared/data/stories/wan_show/train.jsonl.gz
    - ../shared/data/stories/optech_podcast/train.jsonl.gz
    - ../shared/data/stories/qmsum_ami/train.jsonl.gz
    - ../shared/data/stories/qmsum_committee/train.jsonl.gz
    - ../shared/data/stories/ethereum_calls/train.jsonl.gz
    - ../shared/data/stories/tc39_plenary/train.jsonl.gz
    - ../shared/data/stories/abc_rural/train.jsonl.gz
    - ../shared/data/stories/abc_science/train.jsonl.gz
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
    - ../shared/data/stories/datatalks/validation.jsonl.gz
    - ../shared/data/stories/lex_fridman/validation.jsonl.gz
    - ../shared/data/stories/inside_view/validation.jsonl.gz
    - ../shared/data/stories/chaincode_podcast/validation.jsonl.gz
    - ../shared/data/stories/bitcoin_explained/validation.jsonl.gz
    - ../shared/data/stories/bitcoin_talks/validation.jsonl.gz
    - ../shared/data/stories/qmsum_ami/validation.jsonl.gz
    - ../shared/data/stories/qmsum_committee/validation.jsonl.gz
    - ../shared/data/stories/ethereum_calls/validation.jsonl.gz
    - ../shared/data/stories/tc39_plenary/validation.jsonl.gz
model:
  name: fast
  token_units: 48
  token_distances: [1, 2]
  units: 96
  distances: [1, 2, 4, 8, 16, 1, 2]
  surroundings: [3, 5]
  kinds: true
  news: true
  turns: true
  dropout: 0.15
  wording_dropout: 0.25
  hidden_wording: 0.05
examples:
  shuffles: 6
  window_tokens: 4096
  bare_share: 0.2
  cut_short_share: 0.4
  framed_share: 0.25
  conversations:
    - datatalks
    - lex_fridman
    - inside_view
    - chaincode_podcast
    - bitcoin_explained
    - bitcoin_talks
    - changelog_friends
    - js_party
    - ship_it
    - oxide_friends
    - wan_show
    - optech_podcast
    - qmsum_ami
    - qmsum_committee
    - ethereum_calls
    - tc39_plenary
  interviews: [datatalks, lex_fridman, inside_view]
  untitled_stories: [changelog_news, optech_podcast, qmsum_ami, qmsum_committee]
  # An agenda's items are few and plain, so the threshold that suits interviews would be too low.
  offsets: {qmsum_committee: 0.5, ethereum_calls: 0.5, tc39_plenary: 0.5}
  weights:
    bbc_global_news: 3.5
    cnn_newsscape: 3.5
    voa_newscasts: 3
    changelog_news: 1.5
    inside_view: 1.5
    chaincode_podcast: 2
    bitcoin_explained: 1.5
    bitcoin_talks: 1.2
    changelog_friends: 0.5
    js_party: 0.5
    ship_it: 0.5
    oxide_friends: 0.4
    wan_show: 0.4
    optech_podcast: 0.2
    qmsum_ami: 0.7
    qmsum_committee: 0.8
    ethereum_calls: 0.5
    tc39_plenary: 0.3
    abc_rural: 0.9
    abc_science: 0.6
    allsides_news: 0.15
    bbc2225: 0.7
    onestop_english: 0.8
    reuters_c50: 0.1
training:
  epochs: 12
  patience: 12
  batch_tokens: 20000
  learning_rate: 0.004
  label_blur: 6
  precision: mixed_bfloat16
bundle: storyseam/bundled
