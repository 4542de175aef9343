"""The tables of docs/models.md: a model's F1 on each corpus and group, in each form of the text."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import storyseam
from storyseam.evaluation.conditions import GIVEN, prepare
from storyseam.evaluation.metrics import calibration_error, f1_interval
from storyseam.evaluation.tallies import StoryTally, TurnTally
from storyseam.scorer import TASKS

BROADCASTS = ["bbc_global_news", "cnn_newsscape", "tv_captions", "cnn10", "voa_newscasts"]
GROUPS = {
    "broadcasts": BROADCASTS,
    "news podcasts": ["changelog_news", "optech_podcast"],
    "interviews": ["datatalks", "lex_fridman", "inside_view", "chaincode_podcast"],
    "talks": ["bitcoin_talks"],
    "meetings": ["qmsum_ami", "qmsum_committee", "ethereum_calls", "tc39_plenary"],
    "talk shows": ["changelog_friends", "js_party", "ship_it", "oxide_friends", "wan_show"],
}
CORPORA = {
    "stories": [corpus for group in GROUPS.values() for corpus in group],
    "speakers": ["cnn", "whitehouse", "changelog", "qmsum_ami", "datatalks", "scotus", "swda"],
}
#: Beside the forms of ``evaluate --text``: the corpus's sentences, with their speakers.
WITH_SPEAKERS = "speakers"
TEXTS = {
    "stories": [GIVEN, WITH_SPEAKERS, "running", "bare"],
    "speakers": [GIVEN, "running", "no-dashes"],
}
_DETAILS = ("f1_low", "f1_high", "even_f1", "count_ratio", "calibration_error", "kind_f1", "recall")


def tally(
    segmenter: storyseam.Segmenter, path: Path, task: str, text: str
) -> StoryTally | TurnTally:
    counted = StoryTally() if task == "stories" else TurnTally()
    for transcript in storyseam.read_all(path):
        reference, hidden = prepare(transcript, GIVEN if text == WITH_SPEAKERS else text)
        if text == WITH_SPEAKERS:
            sentences = tuple(replace(sentence, story=None) for sentence in transcript.sentences)
            hidden = replace(hidden, sentences=sentences)
        counted.add(reference, segmenter.segment(hidden, turns=task == "speakers"))
    return counted


def group_details(tallies: Sequence[StoryTally]) -> dict[str, float]:
    low, high = f1_interval(*(counted.counts for counted in tallies))
    return {
        "f1_low": low,
        "f1_high": high,
        "even_f1": float(np.mean([counted.scores()["even_f1"] for counted in tallies])),
        "count_ratio": float(np.median([r for counted in tallies for r in counted.count_ratios])),
        "calibration_error": calibration_error(
            [confidence for counted in tallies for confidence in counted.confidences],
            [matched for counted in tallies for matched in counted.matched],
        ),
    }


def show(name: str, f1: Sequence[float], details: dict[str, float]) -> None:
    more = (f"{key} {details[key]:.3f}" for key in _DETAILS if key in details)
    print(f"{name:18}", *(f"{value:.3f}" for value in f1), "|", *more, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds */NAME/SPLIT.jsonl.gz")
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--split", default="test")
    parser.add_argument("--corpora", nargs="+")
    parser.add_argument("--texts", nargs="+")
    options = parser.parse_args()
    segmenter, texts = storyseam.load(options.model), options.texts or TEXTS[options.task]
    f1, tallies = {}, {}
    print("F1 for", *texts, "| more of the first")
    for corpus in options.corpora or CORPORA[options.task]:
        for path in options.data.glob(f"*/{corpus}/{options.split}.jsonl.gz"):
            first, *others = (tally(segmenter, path, options.task, text) for text in texts)
            f1[corpus] = [counted.scores()["f1"] for counted in (first, *others)]
            show(corpus, f1[corpus], first.scores())
            if isinstance(first, StoryTally):
                tallies[corpus] = first
    for group, corpora in GROUPS.items():
        if scored := [corpus for corpus in corpora if corpus in tallies]:
            means = np.mean([f1[corpus] for corpus in scored], axis=0).tolist()
            show(f"{group} ({len(scored)})", means, group_details([tallies[c] for c in scored]))


if __name__ == "__main__":
    main()
