"""Score results against labelled transcripts. docs/scores.md defines every figure."""
