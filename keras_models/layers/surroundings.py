"""Context far wider than a convolution's: sums over runs of sentences on either side of a gap."""

from typing import Any

import keras
import numpy as np
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.context import product
from storyseam.keras_models.layers.stream import register, rows_at, running_total

#: In sentences: a long answer, a chapter, and enough to tell what kind of programme this is.
REACHES = (6, 24, 80)
TURN_REACHES = (2, 5, 12, 30)
_SUMMARY_WIDTH = 24
#: In tokens for each sentence of reach. It shrinks a mean that the transcript's edge cuts short.
PADDING_WEIGHT = 2


def either_side(values: Tensor, reaches: tuple[int, ...], training: bool) -> Tensor:
    """[transcripts, sentences, 2 * reaches, width]: the sums before each gap, then after it."""
    totals = running_total(values, training)
    here = ops.cumsum(ops.ones_like(values[:, :, :1], "int32"), axis=1) - 1
    offsets = np.array([*(-reach for reach in reaches), *reaches], "int32")
    signs = np.sign(offsets).astype("float32")[:, None]
    return (rows_at(totals, here + offsets) - rows_at(totals, here)) * signs


@register
class Surroundings(keras.layers.Layer):
    """A residual block that adds to each sentence the means of a few features over ``REACHES``."""

    def __init__(self, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = keras.layers.Dropout(dropout, dtype=self.dtype_policy)

    def build(self, rows_shape: tuple[int, ...]) -> None:
        width, means = rows_shape[-1], 2 * len(REACHES) * _SUMMARY_WIDTH
        self.kernel = self.add_weight((width, _SUMMARY_WIDTH), "lecun_normal", name="kernel")
        self.bias = self.add_weight((_SUMMARY_WIDTH,), "zeros", name="bias")
        self.back = self.add_weight((means, width), "zeros", name="back")

    def call(self, rows: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        scaled = rows * ops.rsqrt(ops.mean(rows * rows, axis=-1, keepdims=True) + 1e-3)
        features = ops.cast(ops.relu(product(scaled, self.kernel) + self.bias), "float32")
        tokens = ops.cast(sizes, "float32")[..., None]
        padding = PADDING_WEIGHT * np.array(2 * REACHES, "float32")[:, None]
        means = either_side(features * tokens, REACHES, training) / (
            either_side(tokens, REACHES, training) + padding
        )
        means = ops.reshape(means, (ops.shape(rows)[0], ops.shape(rows)[1], self.back.shape[0]))
        means = self.dropout(ops.cast(means, rows.dtype), training=training)
        return rows + product(means, self.back)

    def compute_output_shape(self, rows_shape: tuple[int, ...]) -> tuple[int, ...]:
        return rows_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"dropout": self.dropout.rate}


@register
class NearbyTurns(keras.layers.Layer):
    """How free of known turns the sentences on either side are, with zeros if that is unknown.

    A chapter tends to open with a short turn, the question, between two long ones.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})

    def call(self, evidence: Tensor) -> Tensor:
        turns = evidence[..., 1:]
        starts = ops.relu(turns)
        counts = either_side(starts, TURN_REACHES, False)[..., 0]
        own = starts * np.repeat(np.array([0, 1], "float32"), len(TURN_REACHES))
        return ops.cast(turns >= 0, "float32") * (2 * ops.exp(own - counts) - 1)

    def compute_output_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*shape[:-1], 2 * len(TURN_REACHES))
