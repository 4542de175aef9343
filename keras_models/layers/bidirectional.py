"""One RNN that reads a transcript in both directions."""

import keras
from keras import ops

from storyseam.keras_models.base import Tensor


@keras.saving.register_keras_serializable("storyseam")
class SharedBidirectional(keras.layers.Wrapper):
    """Like ``Bidirectional``, but the two directions share their weights and run as one batch.

    Takes ``vectors`` [transcripts, sentences, width] and ``lengths`` [transcripts]. Gives the
    forward and backward outputs side by side, [transcripts, sentences, 2 * units]. Each row is
    reversed within its length, so padding always comes last and needs no mask.
    """

    def build(self, vectors_shape: tuple, lengths_shape: tuple) -> None:
        super().build(vectors_shape)

    def compute_output_shape(self, vectors_shape: tuple, lengths_shape: tuple) -> tuple:
        return (*vectors_shape[:2], 2 * self.layer.units)

    def call(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        outputs = self.layer(ops.concatenate([vectors, _reverse(vectors, lengths)]))
        forward, backward = ops.split(outputs, 2)
        return ops.concatenate([forward, _reverse(backward, lengths)], axis=-1)


def _reverse(vectors: Tensor, lengths: Tensor) -> Tensor:
    transcripts, sentences, width = ops.shape(vectors)
    place, lengths = ops.arange(sentences), lengths[:, None]
    mirrored = ops.where(place < lengths, lengths - 1 - place, place)
    rows = mirrored + sentences * ops.arange(transcripts)[:, None]
    return ops.take(ops.reshape(vectors, (-1, width)), rows, axis=0)
