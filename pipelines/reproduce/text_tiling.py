"""TextTiling (Hearst, 1997) as Tsunoo et al. run it: term frequencies in blocks of sentences."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from storyseam.text.tokenizer import Ids

BLOCK_SENTENCES = 3


def depths(ids: Ids, sizes: Ids) -> NDArray:
    """How deep a valley of cohesion lies before each sentence; 0 where there is none."""
    count, result = len(sizes), np.zeros(len(sizes))
    if count < 2 or not len(ids):
        return result
    sentences = np.repeat(np.arange(count), sizes)
    terms = sparse.csr_matrix((np.ones(len(ids)), (sentences, ids)), (count, ids.max() + 1))

    def blocks(offsets: range) -> sparse.csr_matrix:
        return normalize(sum(sparse.eye(count, k=k) for k in offsets if abs(k) < count) @ terms)

    before, after = blocks(range(-BLOCK_SENTENCES, 0)), blocks(range(BLOCK_SENTENCES))
    cohesion = np.asarray(before.multiply(after).sum(axis=1))[1:, 0]
    cohesion = np.convolve(np.pad(cohesion, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    left, right = _climb(cohesion), _climb(cohesion[::-1])[::-1]
    sides = np.pad(cohesion, 1, constant_values=np.inf)
    is_valley = (cohesion < sides[:-2]) & (cohesion <= sides[2:])
    result[1:] = np.where(is_valley, left + right - 2 * cohesion, 0)
    return result


def boundaries(depth: NDArray, deviations: float) -> list[int]:
    """The valleys that are deeper than the mean one, by so many standard deviations."""
    valleys = depth[depth > 0]
    if not len(valleys):
        return []
    return np.flatnonzero(
        (depth > 0) & (depth >= valleys.mean() + deviations * valleys.std())
    ).tolist()


def _climb(cohesion: NDArray) -> NDArray:
    """The height reached from each gap by going left for as long as cohesion does not fall."""
    peaks = cohesion.copy()
    for gap in range(1, len(peaks)):
        if cohesion[gap - 1] >= cohesion[gap]:
            peaks[gap] = peaks[gap - 1]
    return peaks
