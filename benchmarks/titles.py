"""Score titles against the corpora's own, beside the story's first sentence.

    python -m benchmarks.titles ../shared/data/stories [--split validation] [--text bare] [--show 5]

The score is ROUGE-1: the F1 of the words that two titles share, with no stemming, averaged over
stories. Stories are the true ones, so the figures say nothing of the boundaries.
"""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby
from pathlib import Path
from statistics import mean
from textwrap import wrap

import click

from storyseam import formats
from storyseam.evaluation.conditions import CONDITIONS, GIVEN, prepare
from storyseam.titles import Tokens
from storyseam.titles.own_words import describe
from storyseam.titles.phrases import MAX_CHARACTERS

#: Each story's sentences, and each story's title.
Programme = tuple[list[list[str]], list[str | None]]


def programmes(path: Path, condition: str = GIVEN) -> Iterator[Programme]:
    for transcript in formats.read_all(path):
        labels = [label for label, _ in groupby(s.story for s in transcript.sentences)]
        titles = dict(zip(labels, transcript.titles, strict=False))
        reference, _ = prepare(transcript, condition)
        runs = groupby(reference.sentences, lambda sentence: sentence.story)
        stories = [(label, [sentence.text for sentence in run]) for label, run in runs]
        yield [texts for _, texts in stories], [titles.get(label) for label, _ in stories]


def joined(stories: Sequence[Sequence[str]]) -> tuple[Tokens, list[int]]:
    """As one transcript, and where each story after the first starts."""
    return Tokens([*chain(*stories)]), [*accumulate(map(len, stories[:-1]))]


def rouge_1(title: str, reference: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (title, reference))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", type=click.Choice(["validation", "test"]), default="test")
@click.option("--text", "condition", type=click.Choice(CONDITIONS), default=GIVEN)
@click.option("--show", default=0, help="Print this many random titles from each corpus.")
def main(corpora: Path, split: str, condition: str, show: int) -> None:
    print(f"| Corpus | Stories | Title | First sentence | Cut to {MAX_CHARACTERS} characters |")
    print("|---|---|---|---|---|")
    words = seconds = 0.0
    for path in sorted(corpora.glob(f"*/{split}.jsonl.gz")):
        rows = []
        for stories, references in programmes(path, condition):
            if not any(references):
                continue
            began = time.process_time()
            descriptions = describe(*joined(stories))
            seconds += time.process_time() - began
            words += sum(len(text.split()) for story in stories for text in story)
            rows += [row for row in zip(references, descriptions, stories, strict=True) if row[0]]
        if not rows:
            continue
        scores = [
            [rouge_1(text, reference) for text in (title, first, wrap(first, MAX_CHARACTERS)[0])]
            for reference, (title, _), (first, *_) in rows
        ]
        means = " | ".join(f"{mean(column):.3f}" for column in zip(*scores, strict=True))
        print(f"| {path.parent.name} | {len(rows)} | {means} |")
        for reference, (title, keywords), _ in random.Random(0).sample(rows, min(show, len(rows))):
            print(f"    {title}  [{', '.join(keywords)}]  <- {reference}")
    print(f"\n{words / seconds:,.0f} words a second of processor time")


if __name__ == "__main__":
    main()
