"""Small steps on arrays that have an entry for each word."""

import numpy as np
from numpy.typing import NDArray

#: The low bits of a key that is sorted hold its place.
_PLACE_BITS = 22


def following(values: NDArray, last: float = 0) -> NDArray:
    """At each place, the next value."""
    shifted = np.empty_like(values)
    shifted[:-1], shifted[-1:] = values[1:], last
    return shifted


def preceding(values: NDArray, first: float = 0) -> NDArray:
    shifted = np.empty_like(values)
    shifted[1:], shifted[:1] = values[:-1], first
    return shifted


def changes(values: NDArray) -> NDArray:
    """Whether each value opens a run of equal ones."""
    changed = np.ones(len(values), bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


def sorted_with(keys: NDArray, places: NDArray) -> tuple[NDArray, NDArray]:
    """The keys at these places, and the places, by key and then in their own order."""
    both = keys[places].astype(np.int64) << _PLACE_BITS | places
    both.sort()
    return both >> _PLACE_BITS, both & ((1 << _PLACE_BITS) - 1)


def run_lengths(starts: NDArray, end: int) -> NDArray:
    return following(starts, end) - starts


def ranked(groups: NDArray, scores: NDArray) -> tuple[NDArray, NDArray]:
    """The order by group and then by falling score, and in that order, each rank in its group."""
    order = np.argsort(
        groups - scores / (np.abs(scores).max(initial=0) * 3 + 1.0e-9), kind="stable"
    )
    ordered = groups[order]
    return order, np.arange(len(order)) - ordered.searchsorted(ordered)


def best_by_group(groups: NDArray, scores: NDArray, count: int, most: int) -> list[list[int]]:
    """For each of ``count`` groups, the places of its ``most`` best scores, the best first."""
    order, rank = ranked(groups, scores)
    best = order[rank < most]
    edges, places = np.searchsorted(groups[best], np.arange(count + 1)).tolist(), best.tolist()
    return [places[edges[group] : edges[group + 1]] for group in range(count)]
