"""What holds a story together, measured at the gap before each sentence. Nothing here is trained.

Widths count word pieces, not sentences, because captions' sentences are short and a recognizer's
may be missing.
"""

from itertools import product
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import (
    present,
    register,
    rows_at,
    running_total,
    sentence_starts,
    sentence_sums,
)

WIDTHS = (16, 32, 64, 128, 256)
SURROUNDINGS = 1024
REPEAT_DISTANCES = (24, 72, 216, 648)


def _log1p(values: Tensor) -> Tensor:
    return ops.log(1 + values)  # ONNX has no such operator.


def _unit(vectors: Tensor) -> Tensor:
    return vectors * ops.rsqrt(ops.sum(vectors * vectors, axis=-1, keepdims=True) + 1e-2)


def _cosines(left: Tensor, right: Tensor) -> Tensor:
    pairs = ops.matmul(_unit(left), ops.transpose(_unit(right), (0, 1, 3, 2)))
    return ops.reshape(pairs, (ops.shape(left)[0], ops.shape(left)[1], (len(WIDTHS) + 1) ** 2))


class _Measure(keras.layers.Layer):
    """Running totals need float32, also under mixed precision."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})


@register
class WindowCosines(_Measure):
    """Cosines between every window left of a gap and every window right of it.

    Each side has its nearest sentence and ``WIDTHS``. They come twice: as they are, and less what
    the surroundings share, which separates the stories of a programme on one subject.
    """

    def call(self, vectors: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        starts = sentence_starts(sizes)[..., None]
        total = ops.sum(sizes, axis=1)[:, None, None]
        widths = ops.convert_to_tensor([*WIDTHS, SURROUNDINGS], "int32")
        sizes_before = ops.pad(sizes, [(0, 0), (1, 0)])[:, :-1, None]
        lefts = ops.maximum(ops.concatenate([starts - sizes_before, starts - widths], -1), 0)
        rights = ops.concatenate([starts + sizes[..., None], starts + widths], -1)
        rights = ops.minimum(rights, total)

        totals = running_total(vectors, training)
        here = rows_at(totals, starts)
        left, right = here - rows_at(totals, lefts), rows_at(totals, rights) - here
        left_size = ops.cast(starts - lefts, "float32")[..., None]
        right_size = ops.cast(rights - starts, "float32")[..., None]
        # The added width shrinks the mean of a short transcript, which may be one story.
        shared = (left[:, :, -1:] + right[:, :, -1:]) / (
            left_size[:, :, -1:] + right_size[:, :, -1:] + WIDTHS[-1]
        )
        left, right = left[:, :, :-1], right[:, :, :-1]
        centred = _cosines(
            left - left_size[:, :, :-1] * shared, right - right_size[:, :, :-1] * shared
        )
        return 3 * ops.concatenate([_cosines(left, right), centred], axis=-1)

    def compute_output_spec(self, vectors: Tensor, sizes: Tensor, **_: Any) -> Tensor:
        return keras.KerasTensor((*sizes.shape, 2 * (len(WIDTHS) + 1) ** 2), "float32")


def repeat_patterns() -> NDArray:
    """A row for each pair of counts: the distances that end before the last use, and the next.

    It has the products of "within each distance" looking back and ahead, then their differences.
    Both factors start with a 1, so that the products hold each of them too.
    """
    kinds = len(REPEAT_DISTANCES)
    within = np.triu(np.ones((kinds + 1, kinds)))
    rows = (
        [*np.outer([1, *back], [1, *ahead]).flat, *(ahead - back)]
        for back, ahead in product(within, repeat=2)
    )
    return np.array(list(rows), np.float32)


@register
class Repeats(_Measure):
    """Exact repeats, each weighted by the length of its piece's topic vector.

    A story opens with pieces that are new and soon return, and closes with pieces that do not. For
    each sentence this gives its weight by distance to the previous and next use of each piece, and
    how much weight is repeated across the gap before it.
    """

    def call(self, ids: Tensor, vectors: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        weights = ops.sqrt(ops.sum(vectors * vectors, axis=-1, keepdims=True))
        patterns = ops.take(repeat_patterns(), self._pattern_numbers(ids), axis=0)
        totals = running_total(patterns * (weights * present(ids, "float32")), training)
        joint = (len(REPEAT_DISTANCES) + 1) ** 2
        sums = ops.maximum(sentence_sums(totals, sizes)[..., :joint], 0)
        crossing = rows_at(totals, sentence_starts(sizes)[..., None])[:, :, 0, joint:]
        shares = 3 * sums[..., 1:] / (sums[..., :1] + 1)
        return ops.concatenate([_log1p(sums), shares, _log1p(ops.relu(crossing))], axis=-1)

    @staticmethod
    def _pattern_numbers(ids: Tensor) -> Tensor:
        """Each token's row in ``repeat_patterns``."""
        farthest, tokens = REPEAT_DISTANCES[-1] + 1, ops.shape(ids)[1]
        # Sorted by these keys, uses of one piece are neighbours, a distance apart.
        keys = ops.cast(ids, "int64") * ops.cast(tokens + farthest, "int64")
        keys, order = ops.top_k(keys + ops.cast(ops.arange(tokens), "int64"), tokens)
        steps = ops.minimum(ops.cast(keys[:, :-1] - keys[:, 1:], "float32"), farthest)
        passed = np.searchsorted(REPEAT_DISTANCES, np.arange(farthest + 1)).astype("int32")
        bands = ops.take(passed, ops.cast(steps, "int32"), axis=0)
        none = len(REPEAT_DISTANCES)
        back = ops.pad(bands, [(0, 0), (0, 1)], constant_values=none)
        ahead = ops.pad(bands, [(0, 0), (1, 0)], constant_values=none)
        places = order + tokens * ops.arange(ops.shape(ids)[0])[:, None]
        numbers = ops.reshape(back * (none + 1) + ahead, (-1,))
        unsorted = ops.scatter_update(numbers, ops.reshape(places, (-1, 1)), numbers)
        return ops.reshape(unsorted, ops.shape(ids))

    def compute_output_spec(self, ids: Tensor, vectors: Tensor, sizes: Tensor, **_: Any) -> Tensor:
        kinds = len(REPEAT_DISTANCES)
        return keras.KerasTensor((*sizes.shape, 2 * (kinds + 1) ** 2 - 1 + kinds), "float32")


@register
class Length(_Measure):
    """How long each sentence is, and how far from the usual."""

    def call(self, sizes: Tensor) -> Tensor:
        length = _log1p(ops.cast(sizes, "float32")) - 2.5
        return ops.stack([length, ops.abs(length)], axis=-1)


@register
class PausesAndTurns(_Measure):
    """The pause before a sentence and a known turn, centred, with zeros for what is unknown."""

    def call(self, evidence: Tensor) -> Tensor:
        pause, turn = evidence[..., 0], evidence[..., 1]
        timed, marked = ops.cast(pause >= 0, "float32"), ops.cast(turn >= 0, "float32")
        # Capped, because a longer silence is a gap in the captions rather than in the speech.
        pause = ops.minimum(ops.relu(pause), 3.0)
        features = [
            timed * (pause - 0.3),
            timed * (ops.sqrt(pause) - 0.4),
            marked * (2 * turn - 0.5),
        ]
        return 2 * ops.stack(features, axis=-1)
