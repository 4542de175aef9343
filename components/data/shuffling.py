"""Shuffle stories and join them into pseudo-programmes, with no worker holding them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import apache_beam as beam

from storyseam.components.data.beam import stable_hash

T = TypeVar("T")

#: An hour of talk is about 9,000 words, and a half-hour bulletin half of that.
USUAL_PROGRAMME_WORDS = 4_500
#: What one worker sorts at a time.
BUCKET_WORDS = 250_000


def average_programme_words(corpora: Mapping[str, Mapping[str, int]]) -> int:
    """Over the transcripts that hold several stories; the usual length if there are none."""
    programmes = sum(counts["programmes"] for counts in corpora.values())
    words = sum(counts["programme_words"] for counts in corpora.values())
    return words // programmes if programmes else USUAL_PROGRAMME_WORDS


def in_bucket(pool: object, words: float, draw: int, item: T) -> tuple[str, tuple[int, T]]:
    """Key an item for ``Shuffled``. ``words`` is its pool's size, and ``draw`` a random number."""
    return repr((pool, draw % (int(words) // BUCKET_WORDS + 1))), (stable_hash(draw), item)


@beam.ptransform_fn
def Shuffled(keyed: Any) -> Any:
    """Each bucket's name, with its items in an order that only their draws decide."""
    return (
        keyed
        | beam.GroupByKey()
        | beam.MapTuple(
            lambda name, drawn: (name, [item for _, item in sorted(drawn, key=lambda d: d[0])])
        )
    )


def fill_programmes(
    stories: Iterable[T], words_of: Callable[[T], int], programme_words: int
) -> Iterator[list[T]]:
    """Each programme ends at the story that brings it nearest to the wanted length."""
    programme: list[T] = []
    words = 0
    for story in stories:
        if programme and words + words_of(story) / 2 > programme_words:
            yield programme
            programme, words = [], 0
        programme.append(story)
        words += words_of(story)
    if programme:
        yield programme
