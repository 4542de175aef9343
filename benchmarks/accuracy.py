"""The tables of docs/models.md: a model's F1 on the test splits, in each form of the text."""

import argparse
from pathlib import Path

import numpy as np

import storyseam
from storyseam.evaluation.conditions import prepare
from storyseam.evaluation.metrics import calibration_error
from storyseam.evaluation.tallies import StoryTally, TurnTally
from storyseam.scorer import TASKS

BROADCASTS = ["bbc_global_news", "cnn_newsscape", "tv_captions", "cnn10", "voa_newscasts"]
CORPORA = {
    "stories": [*BROADCASTS, "changelog_news", "optech_podcast"],
    "speakers": ["cnn", "whitehouse", "changelog", "qmsum_ami", "scotus", "swda"],
}
TEXTS = {"stories": ["given", "running", "bare"], "speakers": ["given", "running", "no-dashes"]}


def tally(
    segmenter: storyseam.Segmenter, path: Path, task: str, text: str
) -> StoryTally | TurnTally:
    counted = StoryTally() if task == "stories" else TurnTally()
    for transcript in storyseam.read_all(path):
        reference, hidden = prepare(transcript, text)
        counted.add(reference, segmenter.segment(hidden, turns=task == "speakers"))
    return counted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds */NAME/test.jsonl.gz")
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--corpora", nargs="+")
    parser.add_argument("--texts", nargs="+")
    options = parser.parse_args()
    segmenter, texts = storyseam.load(options.model), options.texts or TEXTS[options.task]
    f1, confidences, matched = {}, [], []
    print("corpus", *texts, "| of the first: 95% interval, floor, calibration error")
    for corpus in options.corpora or CORPORA[options.task]:
        (path,) = options.data.glob(f"*/{corpus}/test.jsonl.gz")
        first, *others = (tally(segmenter, path, options.task, text) for text in texts)
        f1[corpus] = [counted.scores()["f1"] for counted in (first, *others)]
        more = [
            first.scores().get(k, np.nan)
            for k in ("f1_low", "f1_high", "even_f1", "calibration_error")
        ]
        print(corpus, *np.round(f1[corpus], 3), "|", *np.round(more, 3), flush=True)
        if isinstance(first, StoryTally):
            confidences += first.confidences
            matched += first.matched
    if f1.keys() >= set(BROADCASTS):
        print("broadcasts", *np.mean([f1[corpus] for corpus in BROADCASTS], axis=0).round(3))
    if confidences:
        print(f"calibration error, pooled: {calibration_error(confidences, matched):.3f}")


if __name__ == "__main__":
    main()
