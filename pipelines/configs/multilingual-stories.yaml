# The bundled story model for languages other than English. It has the layers of `fast`.
task: stories
root: runs/multilingual-stories
name: multilingual
data:
  train:
    - ../shared/data/stories/tagesschau_de/train.jsonl.gz
    - ../shared/data/stories/selkouutiset_fi/train.jsonl.gz
    - ../shared/data/stories/xinwenlianbo_zh/train.jsonl.gz
    - ../shared/data/stories/orangesum_fr/train.jsonl.gz
    - ../shared/data/stories/fredsum_fr/train.jsonl.gz
    - ../shared/data/stories/prensa_es/train.jsonl.gz
    - ../shared/data/stories/larepublica_es/train.jsonl.gz
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/train.jsonl.gz
    - ../shared/data/stories/voa_newscasts/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/abc_rural/train.jsonl.gz
    - ../shared/data/stories/abc_science/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/onestop_english/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
    - ../shared/data/stories/datatalks/train.jsonl.gz
    - ../shared/data/stories/lex_fridman/train.jsonl.gz
    - ../shared/data/stories/inside_view/train.jsonl.gz
    - ../shared/data/stories/bitcoin_talks/train.jsonl.gz
    - ../shared/data/stories/qmsum_committee/train.jsonl.gz
  validation:
    - ../shared/data/stories/tagesschau_de/validation.jsonl.gz
    - ../shared/data/stories/selkouutiset_fi/validation.jsonl.gz
    - ../shared/data/stories/xinwenlianbo_zh/validation.jsonl.gz
    - ../shared/data/stories/prensa_es/validation.jsonl.gz
    - ../shared/data/stories/fredsum_fr/validation.jsonl.gz
    - ../shared/data/stories/bbc_global_news/validation.jsonl.gz
    - ../shared/data/stories/cnn_newsscape/validation.jsonl.gz
    - ../shared/data/stories/voa_newscasts/validation.jsonl.gz
    - ../shared/data/stories/datatalks/validation.jsonl.gz
    - ../shared/data/stories/inside_view/validation.jsonl.gz
vectors: {pieces: multilingual}
model:
  name: fast
  token_units: 48
  token_distances: [1, 2]
  units: 96
  distances: [1, 2, 4, 8, 16, 1, 2]
  surroundings: [3, 5]
  kinds: true
  news: true
  dropout: 0.15
  wording_dropout: 0.25
  hidden_wording: 0.15
examples:
  shuffles: 8
  window_tokens: 3072
  programme_words: 2500
  bare_share: 0.15
  cut_short_share: 0.4
  framed_share: 0.5
  swapped_share: 0.5
  conversations: [fredsum_fr, datatalks, lex_fridman, inside_view, bitcoin_talks, qmsum_committee]
  interviews: [datatalks, lex_fridman, inside_view]
  untitled_stories: [changelog_news, qmsum_committee]
  weights:
    tagesschau_de: 3
    selkouutiset_fi: 0.6
    xinwenlianbo_zh: 0.5
    orangesum_fr: 0.7
    fredsum_fr: 0.4
    larepublica_es: 0.3
    bbc_global_news: 3
    cnn_newsscape: 3
    voa_newscasts: 3
    changelog_news: 0.7
    abc_rural: 0.7
    abc_science: 0.4
    bbc2225: 0.4
    onestop_english: 0.6
    datatalks: 0.3
    lex_fridman: 0.12
    inside_view: 0.3
    bitcoin_talks: 0.15
    qmsum_committee: 0.2
training:
  epochs: 8
  patience: 8
  batch_tokens: 12000
  learning_rate: 0.004
  label_blur: 6
  precision: mixed_bfloat16
bundle: storyseam/bundled
