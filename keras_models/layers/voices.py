"""Whether two sentences sound like one speaker: a side task that helps to find the changes."""

import keras
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import register

VOICE_WIDTH = 33
_TAUGHT_DISTANCE = 20
COMPARED_DISTANCES = (1, 2, 3)
SCALE = 6


@register
class SameVoice(keras.layers.Layer):
    """Voice vectors -> the probability that each sentence has the voice of those just before it.

    A vector's first entry is a bias, for how much that voice speaks at all.
    """

    def call(self, voices: Tensor) -> Tensor:
        logits = []
        for distance in COMPARED_DISTANCES:
            earlier = ops.pad(voices, [(0, 0), (distance, 0), (0, 0)])[:, :-distance]
            products = ops.sum(voices[..., 1:] * earlier[..., 1:], axis=-1)
            logits.append(products / SCALE + voices[..., 0] + earlier[..., 0])
        return ops.sigmoid(ops.stack(logits, axis=-1))


def voice_loss(speakers: Tensor, voices: Tensor) -> Tensor:
    """Each sentence's mean cross-entropy of "same speaker" with the sentences before it."""
    bias, vectors = voices[..., 0], voices[..., 1:]
    products = ops.matmul(vectors, ops.transpose(vectors, (0, 2, 1)))
    logits = products / SCALE + bias[:, :, None] + bias[:, None]
    same = ops.cast(speakers[:, :, None] == speakers[:, None], logits.dtype)
    places = ops.arange(ops.shape(voices)[1])
    distances = places[:, None] - places[None]
    taught = ops.cast(ops.logical_and(distances > 0, distances <= _TAUGHT_DISTANCE), logits.dtype)
    losses = ops.binary_crossentropy(same, logits, from_logits=True)
    return ops.sum(losses * taught, axis=-1) / _TAUGHT_DISTANCE
