"""How a corpus's labels stray from the true boundaries. It is part of training alone."""

from typing import Any

import keras
import numpy as np
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import present

#: Lets the spreads settle early in training.
_SPEED = 5


class LabelNoise(keras.layers.Layer):
    """Probabilities of a boundary -> probabilities that the corpus has a label there.

    Each gap's log odds gain its ``bias``. Then they spread over the gaps within ``reach``, by
    shares learned for each corpus. So chapters placed by their times need not blur the model.
    """

    def __init__(self, corpora: int, reach: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.reach = reach
        self.spreads = self.add_weight((corpora, 2 * reach + 1), "zeros", name="output_spreads")

    def call(self, scores: Tensor, sizes: Tensor, corpus: Tensor, bias: Tensor) -> Tensor:
        same, change = scores[..., 0], scores[..., 1] * ops.exp(bias)
        change *= present(sizes, "float32")[..., 0] / (same + change)
        # No gap lies before the first sentence.
        padded = ops.pad(change[:, 1:], [(0, 0), (self.reach + 1, self.reach)])
        offsets = np.arange(2 * self.reach + 1, dtype="int32")
        near = ops.take(padded, ops.arange(ops.shape(sizes)[1])[:, None] + offsets, axis=1)
        distances = np.abs(offsets - self.reach).astype("float32")
        shares = ops.exp(_SPEED * self.spreads - (distances > 0) * (2.5 + 0.4 * distances))
        shares /= ops.sum(shares, axis=-1, keepdims=True)
        labelled = ops.minimum(ops.sum(near * ops.take(shares, corpus, axis=0), axis=-1), 1 - 1e-6)
        return ops.stack([1 - labelled, labelled], axis=-1)

    def compute_output_spec(self, scores: Tensor, *_: Tensor) -> Tensor:
        return keras.KerasTensor(scores.shape, "float32")
