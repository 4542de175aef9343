# The bundled titler. Its grammar needs spaCy and en_core_web_md; to keep the bundled grammar and
# learn only the style, add --set grammar=null.
task: titles
root: runs/titler
start_from: null
data:
  train:
    - ../shared/data/stories/abc_rural/train.jsonl.gz
    - ../shared/data/stories/allsides_news/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/datatalks/train.jsonl.gz
    - ../shared/data/stories/lex_fridman/train.jsonl.gz
    - ../shared/data/stories/inside_view/train.jsonl.gz
    - ../shared/data/stories/chaincode_podcast/train.jsonl.gz
    - ../shared/data/stories/bitcoin_explained/train.jsonl.gz
    - ../shared/data/stories/bitcoin_talks/train.jsonl.gz
    - ../shared/data/stories/js_party/train.jsonl.gz
    - ../shared/data/stories/ship_it/train.jsonl.gz
    - ../shared/data/stories/wan_show/train.jsonl.gz
    - ../shared/data/stories/qmsum_*/train.jsonl.gz
    - ../shared/data/stories/orangesum_fr/train.jsonl.gz
    - ../shared/data/stories/prensa_es/train.jsonl.gz
    - ../shared/data/stories/selkouutiset_fi/train.jsonl.gz
    - ../shared/data/stories/tagesschau_de/train.jsonl.gz
    - ../shared/data/stories/xinwenlianbo_zh/train.jsonl.gz
  validation:
    - ../shared/data/stories/abc_rural/validation.jsonl.gz
    - ../shared/data/stories/bbc2225/validation.jsonl.gz
    - ../shared/data/stories/bbc_global_news/validation.jsonl.gz
    - ../shared/data/stories/tv_captions/validation.jsonl.gz
    - ../shared/data/stories/changelog_news/validation.jsonl.gz
    - ../shared/data/stories/datatalks/validation.jsonl.gz
    - ../shared/data/stories/lex_fridman/validation.jsonl.gz
    - ../shared/data/stories/inside_view/validation.jsonl.gz
    - ../shared/data/stories/chaincode_podcast/validation.jsonl.gz
    - ../shared/data/stories/bitcoin_talks/validation.jsonl.gz
    - ../shared/data/stories/js_party/validation.jsonl.gz
    - ../shared/data/stories/qmsum_committee/validation.jsonl.gz
    - ../shared/data/stories/orangesum_fr/validation.jsonl.gz
    - ../shared/data/stories/tagesschau_de/validation.jsonl.gz
style:
  epochs: 6
  learning_rate: 0.005
  stories: 3000
  # Spoken news is scarce. The talk shows' titles are often jokes, and their chapters misplaced.
  weights:
    bbc_global_news: 5
    tagesschau_de: 5
    changelog_news: 4
    allsides_news: 0.6
    lex_fridman: 2
    js_party: 0.4
    ship_it: 0.5
    selkouutiset_fi: 0.3
    xinwenlianbo_zh: 0.5
grammar:
  sentences: 3000
  epochs: 4
  train:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/allsides_news/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/bbc_global_news/train.jsonl.gz
    - ../shared/data/stories/changelog_news/train.jsonl.gz
    - ../shared/data/stories/onestop_english/train.jsonl.gz
    - ../shared/data/stories/reuters_c50/train.jsonl.gz
    - ../shared/data/stories/voa_newscasts/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
    - ../shared/data/stories/datatalks/train.jsonl.gz
    - ../shared/data/stories/lex_fridman/train.jsonl.gz
    - ../shared/data/stories/inside_view/train.jsonl.gz
    - ../shared/data/stories/chaincode_podcast/train.jsonl.gz
    - ../shared/data/stories/bitcoin_talks/train.jsonl.gz
    - ../shared/data/stories/changelog_friends/train.jsonl.gz
    - ../shared/data/stories/js_party/train.jsonl.gz
    - ../shared/data/stories/ship_it/train.jsonl.gz
    - ../shared/data/stories/optech_podcast/train.jsonl.gz
    - ../shared/data/stories/qmsum_committee/train.jsonl.gz
    - ../shared/data/stories/wan_show/train.jsonl.gz
    - ../shared/data/speakers/cnn/train.jsonl.gz
bundle: storyseam/bundled
