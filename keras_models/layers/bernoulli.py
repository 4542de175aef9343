"""A random draw that is the same for the same text."""

import keras
from keras import ops

from storyseam.keras_models.base import Tensor

_PRIME = 2**31 - 1
_DOUBT = 0.01


@keras.saving.register_keras_serializable("storyseam")
class HashedBernoulli(keras.layers.Layer):
    """Takes ``ids`` and ``sizes``, and draws for each sentence: [transcripts, sentences, 2].

    In training it gives the rate of class 1 itself, which cross-entropy draws to the labels' rate.
    """

    def build(self, ids_shape: tuple, sizes_shape: tuple) -> None:
        self.log_odds = self.add_weight((), "zeros", name="log_odds")

    def compute_output_shape(self, ids_shape: tuple, sizes_shape: tuple) -> tuple:
        return (*sizes_shape, 2)

    def call(self, ids: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        change = ops.broadcast_to(ops.sigmoid(self.log_odds), ops.shape(sizes))
        if not training:
            change = ops.where(_uniform(ids, sizes) < change, 1 - _DOUBT, _DOUBT)
        return ops.stack([1 - change, change], axis=-1)


def _uniform(ids: Tensor, sizes: Tensor) -> Tensor:
    """A hash, from 0 to 1, of each sentence's place and the ids up to its end."""
    totals = ops.cumsum(ops.cast(ops.pad(ids, ((0, 0), (1, 0))), "int64"), axis=1)
    value = ops.take_along_axis(totals, ops.cumsum(sizes, axis=1), axis=1)
    value = (value * 48_271 + ops.cast(ops.arange(ops.shape(sizes)[1]), "int64")) % _PRIME
    for _ in range(3):
        value = (value * value + 1_234_567_891) % _PRIME
    return ops.cast(value, "float32") / _PRIME
