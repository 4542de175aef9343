"""Learns a vector for each word piece, such that a passage's vectors add up to its topic."""

from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from storyseam.keras_models.base import Tensor

_TEACHER_WEIGHT = 10
_SHARPNESS = 12
#: Makes each piece's weight learn faster than its direction.
_WEIGHT_SPEED = 3


class PieceVectors(keras.Model):
    """Takes (sentences, the teacher's unit vectors for them, windows, their partners).

    A sentence's sum should point along the teacher's vector, and a window's should pick out its
    partner, a later window of the same story, from all the others in the batch.
    """

    def __init__(self, directions: NDArray, weights: NDArray) -> None:
        super().__init__()
        self.directions = self._starting_at(directions)
        self.log_weights = self._starting_at(np.log(weights)[:, None] / _WEIGHT_SPEED)
        self.rotation = self._starting_at(np.eye(directions.shape[1]))

    def call(self, inputs: tuple[Tensor, ...]) -> Tensor:
        sentences, taught, windows, partners = inputs
        agreement = ops.sum(self._sum(sentences) * taught, axis=-1)
        cosines = ops.matmul(self._sum(windows), ops.transpose(self._sum(partners)))
        found = ops.diagonal(ops.log_softmax(_SHARPNESS * cosines))
        self.add_loss(ops.mean(_TEACHER_WEIGHT * (1 - agreement) - found))
        return agreement

    def table(self) -> NDArray:
        """[pieces, width], with zeros for padding."""
        return np.array(self._vectors(np.arange(self.directions.shape[0])) @ self.rotation)

    def _starting_at(self, values: NDArray) -> Any:
        return self.add_weight(values.shape, lambda shape, dtype: values.astype(dtype))

    def _vectors(self, ids: Tensor) -> Tensor:
        weights = ops.exp(_WEIGHT_SPEED * ops.take(self.log_weights, ids, axis=0))
        weights = weights * ops.cast(ids > 0, "float32")[..., None]
        return ops.take(self.directions, ids, axis=0) * weights

    def _sum(self, ids: Tensor) -> Tensor:
        return ops.normalize(ops.matmul(ops.sum(self._vectors(ids), axis=1), self.rotation))


class PieceProjection(keras.Model):
    """As ``PieceVectors``, but one function for all pieces gives each its direction and weight.

    Takes (windows, their partners). A piece whose ``meanings`` are zeros gets no weight.
    """

    def __init__(self, meanings: NDArray, rarities: NDArray, width: int) -> None:
        super().__init__()
        features = np.concatenate([meanings, rarities], axis=1)
        self.features = self.add_weight(features.shape, "zeros", trainable=False)
        self.features.assign(features)
        self.projection = self.add_weight((meanings.shape[1], width), "zeros")
        self.projection.assign(np.tile(np.eye(width), (meanings.shape[1] // width, 1)))
        self.hidden = keras.layers.Dense(32, "relu")
        self.log_weight = keras.layers.Dense(1, kernel_initializer="zeros")

    def call(self, inputs: tuple[Tensor, Tensor]) -> Tensor:
        windows, partners = (
            ops.normalize(ops.matmul(ops.sum(self._weighted(ids), axis=1), self.projection))
            for ids in inputs
        )
        cosines = ops.matmul(windows, ops.transpose(partners))
        self.add_loss(-ops.mean(ops.diagonal(ops.log_softmax(_SHARPNESS * cosines))))
        return cosines

    def table(self) -> NDArray:
        return np.array(self._weighted(np.arange(self.features.shape[0])) @ self.projection)

    def _weighted(self, ids: Tensor) -> Tensor:
        features = ops.take(self.features, ids, axis=0)
        # Bounded, so that no odd piece of an unseen language can outweigh its passage.
        weights = ops.sigmoid(features[..., -1:] + self.log_weight(self.hidden(features)) + 1)
        return features[..., :-1] * weights
