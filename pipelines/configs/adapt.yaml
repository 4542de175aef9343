# Fine-tune the bundled model on a few labelled programmes, and report F1 before and after.
# docs/models.md makes these files from the BBC's. Point data at your own.
task: stories
root: runs/adapt
data:
  train: [runs/few/train.jsonl]
  validation: [runs/few/validation.jsonl]
  test: [runs/few/test.jsonl]
start_from: fast
