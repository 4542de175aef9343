"""Score a transcript of any length through requests of bounded size."""

import string
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from storyseam.errors import ServerError
from storyseam.scorer import Floats, Scores

ScoreWindow = Callable[[Sequence[str], Floats | None], Scores]


class Size(NamedTuple):
    sentences: int
    utf8_bytes: int


#: The rows kept from one window stay within both figures, unless one sentence alone is larger.
KEPT = Size(2_000, 400_000)
#: The context on either side reaches both figures (the models see under 200 sentences, and 1,000
#: pieces), as far as ``MOST_CONTEXT`` allows.
LEAST_CONTEXT = Size(200, 20_000)
MOST_CONTEXT = Size(1_000, 100_000)
ATTEMPTS = 4

_PUNCTUATION = string.punctuation.encode()


class Window(NamedTuple):
    sent: slice
    #: Counted from the start of ``sent``.
    kept: slice


def score_in_windows(
    score_window: ScoreWindow, sentences: Sequence[str], evidence: Floats | None = None
) -> Scores:
    """Call ``score_window`` on overlapping windows, and join the middle rows of each.

    All rows come from one version: if a server changes it midway, the work starts again.
    """
    plan = list(windows(sentences))
    for _ in range(ATTEMPTS):
        parts: list[Scores] = []
        for sent, kept in plan:
            part = score_window(sentences[sent], None if evidence is None else evidence[sent])
            if parts and (part.version, part.settings) != (parts[0].version, parts[0].settings):
                break
            parts.append(part.rows(kept))
        else:
            return Scores.join(parts)
    raise ServerError(
        f"The server kept changing between {parts[0].model} and {part.model} during one "
        "transcript. Ask for one version by its number, or wait until the rollout ends."
    )


def windows(sentences: Sequence[str]) -> Iterator[Window]:
    """Windows whose kept parts cover every sentence once, in order."""
    if 0 < len(sentences) <= KEPT.sentences and _weight("".join(sentences)) <= KEPT.utf8_bytes:
        yield Window(slice(0, len(sentences)), slice(0, len(sentences)))
        return
    offsets = array("q", accumulate(map(_weight, sentences), initial=0))

    def ahead(start: int, size: Size) -> tuple[int, int]:
        by_bytes = bisect_right(offsets, offsets[start] + size.utf8_bytes) - 1
        return min(start + size.sentences, len(sentences)), by_bytes

    def behind(end: int, size: Size) -> tuple[int, int]:
        return max(end - size.sentences, 0), bisect_left(offsets, offsets[end] - size.utf8_bytes)

    start = 0
    while start < len(sentences):
        end = max(min(ahead(start, KEPT)), start + 1)
        first = max(min(behind(start, LEAST_CONTEXT)), *behind(start, MOST_CONTEXT))
        last = min(max(ahead(end, LEAST_CONTEXT)), *ahead(end, MOST_CONTEXT))
        yield Window(slice(first, last), slice(start - first, end - first))
        start = end


def _weight(sentence: str) -> int:
    """Its bytes. A punctuation mark counts four, since it costs a model as much as a word."""
    data = sentence.encode(errors="replace")
    return len(data) + 3 * (len(data) - len(data.translate(None, _PUNCTUATION)))
