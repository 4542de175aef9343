# The bundled story model: that of fast-stories.yaml, trained further with `accurate` as its teacher.
task: stories
root: runs/fast-stories-taught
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
name: fast
start_from: fast
examples:
  shuffles: 4
  whole_share: 0.6
  story_sentences: 8
  window_tokens: 4096
  bare_share: 0.2
  cut_short_share: 0.4
  # Many short pseudo-programmes, for many openings.
  programme_words: 1500
  framed_share: 0.6
  spoken_headlines: 0.55
  teacher: accurate
  unlabelled:
    - ../shared/data/speakers/cnn/train.jsonl.gz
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
  interviews: [datatalks, lex_fridman, inside_view, js_party, wan_show]
  untitled_stories: [changelog_news, optech_podcast, qmsum_ami, qmsum_committee]
  # An agenda's items are few and plain, so the threshold that suits interviews would be too low.
  offsets: {qmsum_committee: 0.5, ethereum_calls: 0.5, tc39_plenary: 0.5}
  weights:
    cnn: 0.4
    bbc_global_news: 3
    cnn_newsscape: 3
    voa_newscasts: 3
    changelog_news: 1.2
    datatalks: 0.6
    lex_fridman: 0.6
    inside_view: 0.8
    bitcoin_explained: 0.8
    bitcoin_talks: 0.7
    changelog_friends: 0.25
    js_party: 0.25
    ship_it: 0.25
    oxide_friends: 0.2
    wan_show: 0.2
    optech_podcast: 0.12
    qmsum_ami: 0.5
    qmsum_committee: 0.5
    ethereum_calls: 0.3
    tc39_plenary: 0.2
    abc_rural: 1.5
    allsides_news: 0.3
    bbc2225: 1.5
    reuters_c50: 0.15
    wikinews: 2
training:
  epochs: 4
  patience: 4
  optimizer: muon
  batch_tokens: 20000
  learning_rate: 0.002
  label_blur: 6
  precision: mixed_bfloat16
  start_share: 0.3
# Between the best for known shows and for left-out ones, which want less in talk and more in news.
decoder:
  thresholds: {news: 0.4, talk: 0.275}
bundle: storyseam/bundled
