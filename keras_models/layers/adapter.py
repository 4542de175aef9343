"""What ``accurate`` learns across sentences, on a frozen encoder's vector for each of them."""

from typing import Any

import keras
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import register
from storyseam.keras_models.layers.surroundings import either_side

#: In sentences, on each side.
CENTRING_REACH = 24
COSINE_REACHES = (1, 2, 4, 8, 16, 32)
#: The encoder's outputs stray from their mean by about 0.2.
CONTRAST_GAIN = 4


def _weights(sizes: Tensor) -> Tensor:
    """A long sentence says more than a short one, but not in proportion."""
    return ops.sqrt(ops.cast(sizes, "float32"))[..., None]


@register
class Contrast(keras.layers.Layer):
    """Each vector less the mean of those around it, so that no show's subject or style is left."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})

    def call(self, vectors: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        def around(values: Tensor) -> Tensor:
            return ops.sum(either_side(values, (CENTRING_REACH,), training), axis=2)

        weights = _weights(sizes)
        return CONTRAST_GAIN * (vectors - around(vectors * weights) / (around(weights) + 1e-3))

    def compute_output_shape(self, vectors_shape: tuple[int, ...]) -> tuple[int, ...]:
        return vectors_shape


@register
class SentenceCosines(keras.layers.Layer):
    """Cosines between every run of sentences left of a gap and every run right of it."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})

    def call(self, vectors: Tensor, sizes: Tensor, training: bool = False) -> Tensor:
        sums = either_side(vectors * _weights(sizes), COSINE_REACHES, training)
        sums *= ops.rsqrt(ops.sum(sums * sums, axis=-1, keepdims=True) + 1e-2)
        left, right = ops.split(sums, 2, axis=2)
        pairs = 3 * ops.matmul(left, ops.transpose(right, (0, 1, 3, 2)))
        return ops.reshape(pairs, (*ops.shape(sizes), len(COSINE_REACHES) ** 2))

    def compute_output_shape(self, vectors_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*vectors_shape[:-1], len(COSINE_REACHES) ** 2)
