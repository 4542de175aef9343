# The piece vectors that all bundled models share, and a small model to check them with.
# New vectors need new models: run fast-stories, fast-speakers and accurate-stories after this.
task: stories
root: runs/piece-vectors
data:
  train: [../shared/data/stories/voa_newscasts/train.jsonl.gz]
  validation: [../shared/data/stories/voa_newscasts/validation.jsonl.gz]
vectors:
  sentences: 70000
  # No labelled programme is among these, so a broadcaster left out of training is wholly unseen.
  train:
    - ../shared/data/stories/abc_*/train.jsonl.gz
    - ../shared/data/stories/allsides_news/train.jsonl.gz
    - ../shared/data/stories/bbc2225/train.jsonl.gz
    - ../shared/data/stories/onestop_english/train.jsonl.gz
    - ../shared/data/stories/reuters_c50/train.jsonl.gz
    - ../shared/data/stories/wikinews/train.jsonl.gz
    - ../shared/data/speakers/cnn/train.jsonl.gz
    - ../shared/data/speakers/changelog/train.jsonl.gz
    - ../shared/data/speakers/whitehouse/train.jsonl.gz
model: {name: fast}
bundle: storyseam/bundled
