"""Score titles against the corpora's own, beside the story's first ten words.

    python -m benchmarks.titles ../shared/data/stories [CORPUS...] [--text bare] [--show 10]

The score is ROUGE-1, averaged over the titled stories whose start `fast` found within 50 words.
Each programme's first is left out, since its start is given.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import click
import numpy as np

import storyseam
from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.evaluation.conditions import CONDITIONS, GIVEN, prepare, word_positions
from storyseam.evaluation.rouge import rouge_1
from storyseam.result import Story
from storyseam.words import split_words

CORPORA = (
    "bbc_global_news",
    "tv_captions",
    "cnn_newsscape",
    "changelog_news",
    "optech_podcast",
    "datatalks",
    "lex_fridman",
    "bitcoin_talks",
    "inside_view",
    "js_party",
)


def found_stories(path: Path, condition: str = GIVEN) -> Iterator[tuple[Story, str, str]]:
    """Each with its real title and its text."""
    segmenter = storyseam.load()
    for transcript in storyseam.read_all(path):
        reference, hidden = prepare(transcript, condition)
        result = segmenter.segment(hidden, turns=False)
        true, own = word_positions(reference, result)
        starts = own[[story.first_sentence for story in result.stories]]
        for start, title in zip(
            true[reference.story_starts()], transcript.titles[1:], strict=False
        ):
            nearest = int(np.abs(starts - start).argmin())
            if title and nearest and abs(starts[nearest] - start) <= TOLERANCE_WORDS:
                story = result.stories[nearest]
                yield story, title, result.text(story)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("corpora", nargs=-1)
@click.option("--split", type=click.Choice(["validation", "test"]), default="test")
@click.option("--text", "condition", type=click.Choice(CONDITIONS), default=GIVEN)
@click.option("--show", default=0, help="Print this many random titles from each corpus.")
def main(folder: Path, corpora: tuple[str, ...], split: str, condition: str, show: int) -> None:
    print("| Corpus | Stories | Title | First ten words |\n|---|---|---|---|")
    for corpus in corpora or CORPORA:
        rows = list(found_stories(folder / corpus / f"{split}.jsonl.gz", condition))
        if not rows:
            continue
        ours = mean(rouge_1(story.title, real) for story, real, _ in rows)
        floor = mean(rouge_1(" ".join(split_words(text)[:10]), real) for _, real, text in rows)
        print(f"| `{corpus}` | {len(rows)} | {ours:.3f} | {floor:.3f} |")
        for story, real, text in random.Random(3).sample(rows, min(show, len(rows))):
            print(f"    {story.title}  <-  {real}\n        {text[:200]}")


if __name__ == "__main__":
    main()
