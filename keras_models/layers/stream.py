"""Layers over a transcript's tokens laid end to end, so that no padding is computed.

Any run of tokens is summed by two look-ups in a running total, whatever its length.
"""

from typing import Any

import keras
import numpy as np
from keras import ops

from storyseam.keras_models.base import Tensor

register = keras.saving.register_keras_serializable(package="storyseam")
_BLOCK = 16


def rows_at(values: Tensor, positions: Tensor) -> Tensor:
    """[transcripts, n, width] at [transcripts, a, b] positions -> [transcripts, a, b, width]."""
    transcripts, rows = ops.shape(values)[0], ops.shape(values)[1]
    first_rows = ops.arange(transcripts, dtype="int32")[:, None, None] * rows
    positions = ops.minimum(ops.maximum(positions, 0), rows - 1) + first_rows
    return ops.take(ops.reshape(values, (-1, values.shape[-1])), positions, axis=0)


def rows_from(values: Tensor, first: int, like: Tensor) -> Tensor:
    """As many rows as ``like`` has. The gradient of ``values[:, a:b]`` is many times slower."""
    return ops.slice(values, (0, first, 0), ops.shape(like))


def running_total(values: Tensor, training: bool = False) -> Tensor:
    """Row t is the sum of the rows before t; there is at least one more row than in ``values``."""
    values = ops.cast(values, "float32")
    if not training:
        return ops.pad(ops.cumsum(values, axis=1), [(0, 0), (1, 0), (0, 0)])
    # TensorFlow's running sum would take a third of a step, so blocks are summed by a product.
    transcripts, rows, width = ops.shape(values)
    padded = ops.pad(values, [(0, 0), (1, (-rows - 1) % _BLOCK), (0, 0)])
    blocks = ops.reshape(padded, (transcripts, -1, _BLOCK, width))
    sums = ops.sum(blocks, axis=2, keepdims=True)
    totals = ops.matmul(np.tri(_BLOCK, dtype="float32"), blocks) + (ops.cumsum(sums, axis=1) - sums)
    return ops.reshape(totals, (transcripts, -1, width))


def sentence_starts(sizes: Tensor) -> Tensor:
    return ops.cumsum(sizes, axis=1) - sizes


def sentence_sums(totals: Tensor, sizes: Tensor) -> Tensor:
    """Each sentence's sum, from a ``running_total`` of its tokens."""
    ends = ops.squeeze(rows_at(totals, ops.cumsum(sizes, axis=1)[..., None]), axis=2)
    return ends - rows_from(ops.pad(ends, [(0, 0), (1, 0), (0, 0)]), 0, ends)


def present(values: Tensor, dtype: str) -> Tensor:
    """1 where ids or sizes are not padding, with a last axis of 1."""
    return ops.cast(values > 0, dtype)[..., None]


@register
class FrozenTable(keras.layers.Layer):
    """Pretrained vectors for ids: [transcripts, tokens] -> [transcripts, tokens, width]."""

    def __init__(self, rows: int, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.table = self.add_weight(
            (rows, width), "zeros", name="table", trainable=False, autocast=False
        )

    def call(self, ids: Tensor) -> Tensor:
        return ops.take(self.table, ids, axis=0)

    def compute_output_spec(self, ids: Tensor) -> Tensor:
        return keras.KerasTensor((*ids.shape, self.table.shape[1]), "float32")

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | dict(zip(("rows", "width"), self.table.shape, strict=True))


@register
class CommonPieces(keras.layers.Layer):
    """Trained vectors for the first ``rows`` ids; the vocabulary is ordered by frequency.

    Rarer ids get zeros, and so do a share of the others in training.
    """

    def __init__(self, rows: int, width: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rows, self.width, self.dropout = rows, width, dropout
        self.embeddings = self.add_weight((rows, width), "zeros", name="embeddings")
        self.seeds = keras.random.SeedGenerator()

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        known = ids < self.rows
        if training and self.dropout:
            kept = keras.random.uniform(ops.shape(ids), seed=self.seeds) >= self.dropout
            known = ops.logical_and(known, kept)
        vectors = ops.take(self.embeddings, ops.minimum(ids, self.rows - 1), axis=0)
        return vectors * ops.cast(known, vectors.dtype)[..., None]

    def compute_output_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*shape, self.width)

    def get_config(self) -> dict[str, Any]:
        settings = {"rows": self.rows, "width": self.width, "dropout": self.dropout}
        return super().get_config() | settings


@register
class SentenceSummary(keras.layers.Layer):
    """Token vectors -> a sentence's first two, its last two and their scaled sum, side by side.

    The last token of a sentence is its separator.
    """

    def call(self, tokens: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        starts, width = sentence_starts(sizes), tokens.shape[-1]
        ends = starts + sizes - 1
        positions = [starts, ops.minimum(starts + 1, ends), ops.maximum(ends - 2, starts), ends]
        edges = rows_at(tokens, ops.stack(positions, axis=-1))
        edges = ops.reshape(edges, (ops.shape(sizes)[0], ops.shape(sizes)[1], 4 * width))
        sums = sentence_sums(running_total(ops.relu(tokens), training), sizes)
        scaled = sums / (ops.cast(sizes, "float32")[..., None] + 4)
        return ops.concatenate([edges, ops.cast(scaled, edges.dtype)], axis=-1)

    def compute_output_spec(self, tokens: Tensor, sizes: Tensor, **_: Any) -> Tensor:
        return keras.KerasTensor((*sizes.shape, 5 * tokens.shape[-1]), self.compute_dtype)
