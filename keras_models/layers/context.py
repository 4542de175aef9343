"""Context by convolution: matrix products only, and a reach that is known and finite."""

from typing import Any

import keras
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import present, register, rows_from


def _with_neighbours(rows: Tensor, distance: int) -> Tensor:
    padded = ops.pad(rows, [(0, 0), (distance, distance), (0, 0)])
    return ops.concatenate(
        [rows_from(padded, 0, rows), rows, rows_from(padded, 2 * distance, rows)], axis=-1
    )


def product(rows: Tensor, kernel: Tensor) -> Tensor:
    """As one plain matrix product, which is much quicker to train than a batched one."""
    flat = ops.matmul(ops.reshape(rows, (-1, rows.shape[-1])), kernel)
    return ops.reshape(flat, (ops.shape(rows)[0], ops.shape(rows)[1], kernel.shape[-1]))


@register
class Project(keras.layers.Layer):
    """A linear map of [transcripts, rows, width].

    One that starts ``silent`` ignores any input that training never shows it.
    """

    def __init__(self, units: int, silent: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.silent = units, silent

    def build(self, shape: tuple[int, ...]) -> None:
        initializer = "zeros" if self.silent else "lecun_normal"
        self.kernel = self.add_weight((shape[-1], self.units), initializer, name="kernel")

    def call(self, rows: Tensor) -> Tensor:
        return product(rows, self.kernel)

    def compute_output_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*shape[:-1], self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units, "silent": self.silent}


@register
class TokenMixer(keras.layers.Layer):
    """Adds to each token what it makes of the two at ``distance``. Padding counts as zeros."""

    def __init__(self, distance: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.distance = distance

    def build(self, rows_shape: tuple[int, ...]) -> None:
        width = rows_shape[-1]
        self.kernel = self.add_weight((3 * width, width), "lecun_normal", name="kernel")
        self.bias = self.add_weight((width,), "zeros", name="bias")

    def call(self, rows: Tensor, ids: Tensor) -> Tensor:
        seen = _with_neighbours(rows * present(ids, rows.dtype), self.distance)
        return rows + ops.relu(product(seen, self.kernel) + self.bias)

    def compute_output_shape(self, rows_shape: tuple[int, ...]) -> tuple[int, ...]:
        return rows_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"distance": self.distance}


@register
class SentenceMixer(keras.layers.Layer):
    """A gated residual block over each sentence and the two at ``distance``."""

    def __init__(self, distance: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.distance = distance
        self.dropout = keras.layers.Dropout(dropout, dtype=self.dtype_policy)

    def build(self, rows_shape: tuple[int, ...]) -> None:
        width = rows_shape[-1]
        self.kernel = self.add_weight((3 * width, 2 * width), "lecun_normal", name="kernel")
        self.bias = self.add_weight((2 * width,), "zeros", name="bias")
        self.back = self.add_weight((width, width), "zeros", name="back")

    def call(self, rows: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        scale = ops.rsqrt(ops.mean(rows * rows, axis=-1, keepdims=True) + 1e-3)
        seen = _with_neighbours(rows * (scale * present(sizes, rows.dtype)), self.distance)
        value, gate = ops.split(product(seen, self.kernel) + self.bias, 2, axis=-1)
        update = self.dropout(value * ops.relu(gate), training=training)
        return rows + product(update, self.back)

    def compute_output_shape(self, rows_shape: tuple[int, ...]) -> tuple[int, ...]:
        return rows_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"distance": self.distance, "dropout": self.dropout.rate}


@register
class Ensemble(keras.layers.Layer):
    """Several members' logits -> the mean of their probabilities.

    In training it gives the geometric mean, whose cross-entropy is the mean of the members' own.
    So each learns alone, and their errors stay apart.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})

    def call(self, logits: list[Tensor], training: bool = False) -> Tensor:
        if training:
            return ops.exp(sum(map(ops.log_softmax, logits)) / len(logits))
        return sum(map(ops.softmax, logits)) / len(logits)

    def compute_output_shape(self, logits_shape: list[tuple[int, ...]]) -> tuple[int, ...]:
        return logits_shape[0]
