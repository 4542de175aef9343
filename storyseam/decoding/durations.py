"""Viterbi for a chain of stories with explicit durations, under hard limits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyseam.scorer import Floats


@dataclass(frozen=True)
class Durations:
    """A story of under ``edges[i]`` words scores ``scores[i]``; a longer one than all scores 0.

    A model's own scores are at most 0 and never fall with length, so they never force a cut.
    """

    edges: Sequence[int] = ()
    scores: Sequence[float] = ()


def best_path(
    gains: Floats,
    words: NDArray,
    earliest: NDArray,
    latest: NDArray,
    durations: Durations,
    stories: int | None,
) -> list[int] | None:
    """The inner points of the best path from the first point to the last, or None if none exists.

    Point j lies after ``words[j]`` words and earns ``gains[j]``. A story that ends there may begin
    at the points from ``earliest[j]`` up to, but not at, ``latest[j]``; neither ever falls.
    """
    points = len(gains)
    edges, scores = np.array(durations.edges), np.array([*durations.scores, 0.0])
    # Column k has the paths of k stories. With any number allowed, one column has them all.
    best = np.full((points, 1 if stories is None else stories + 1), -np.inf)
    best[0, 0] = 0
    step = 0 if stories is None else 1

    def arrivals(point: int, first: int, columns: slice) -> Floats:
        origins = slice(first, latest[point])
        bins = edges.searchsorted(words[point] - words[origins], "right")
        return best[origins, columns] + scores[bins, None]

    # All long stories score alike, so only the best origin of those matters.
    first_short = np.searchsorted(words, words - max(durations.edges, default=0), "right")
    first_short = np.maximum(np.minimum(first_short, latest), earliest)
    long_origins = _SlidingMaximum(best)
    for point in range(1, points):
        short = arrivals(point, first_short[point], slice(None)).max(axis=0, initial=-np.inf)
        reached = np.maximum(short, long_origins.over(earliest[point], first_short[point]))
        best[point, step:] = reached[: len(reached) - step] + gains[point]
    if best[-1, -1] == -np.inf:
        return None

    path, column = [points - 1], best.shape[1] - 1
    while point := path[-1]:
        column -= step
        options = arrivals(point, earliest[point], slice(column, column + 1))
        path.append(int(earliest[point] + options.argmax()))
    return path[-2:0:-1]


class _SlidingMaximum:
    """The columns' maxima over rows whose range only moves forward, in amortized constant time."""

    def __init__(self, rows: Floats) -> None:
        self._rows = rows
        self._nothing = np.full(rows.shape[1], -np.inf)
        self._pivot = self._end = 0
        self._before_pivot = rows[:0]  # Row i covers the i + 1 rows before the pivot.
        self._since_pivot = self._nothing

    def over(self, first: int, end: int) -> Floats:
        if first > self._pivot:
            self._before_pivot = np.maximum.accumulate(self._rows[first:end][::-1])
            self._pivot = self._end = end
            self._since_pivot = self._nothing
        if end > self._end:
            added = self._rows[self._end : end].max(axis=0)
            self._since_pivot, self._end = np.maximum(self._since_pivot, added), end
        if first == self._pivot:
            return self._since_pivot
        return np.maximum(self._since_pivot, self._before_pivot[self._pivot - first - 1])
