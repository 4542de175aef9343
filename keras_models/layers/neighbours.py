"""Features of neighbouring tokens, which never reach across the end of a sentence."""

import keras
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.pooling import token_sentences

_SPREAD = 1_000_003


@keras.saving.register_keras_serializable("storyseam")
class WordTriples(keras.layers.Layer):
    """Each of ``vectors`` [transcripts, tokens, width] between its two neighbours, or zeros.

    A dense layer on these is a convolution of width 3 over each sentence alone.
    """

    def compute_output_shape(self, vectors_shape: tuple, sizes_shape: tuple) -> tuple:
        return (*vectors_shape[:2], 3 * vectors_shape[-1])

    def call(self, vectors: Tensor, sizes: Tensor) -> Tensor:
        joined = ops.cast(_joined(sizes, ops.shape(vectors)[1]), vectors.dtype)[..., None]
        left = ops.pad(vectors[:, :-1] * joined, ((0, 0), (1, 0), (0, 0)))
        right = ops.pad(vectors[:, 1:] * joined, ((0, 0), (0, 1), (0, 0)))
        return ops.concatenate([left, vectors, right], axis=-1)


@keras.saving.register_keras_serializable("storyseam")
class NgramEmbedding(keras.layers.Layer):
    """Embeds ``ids`` [transcripts, tokens]: a token's vector plus that of the bigram it ends.

    Bigrams are hashed into ``buckets``. Summed over a sentence, this is a linear layer on its
    counts of unigrams and bigrams.
    """

    def __init__(self, vocabulary: int, buckets: int, units: int, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.vocabulary, self.buckets, self.units = vocabulary, buckets, units

    def build(self, ids_shape: tuple, sizes_shape: tuple) -> None:
        # From zero, an n-gram that training never saw adds no noise. Unigrams cannot start there:
        # a ReLU on top would pass no gradient.
        self.unigrams = self.add_weight(
            (self.vocabulary, self.units), "uniform", autocast=False, name="unigrams"
        )
        self.bigrams = self.add_weight(
            (self.buckets, self.units), "zeros", autocast=False, name="bigrams"
        )

    def compute_output_shape(self, ids_shape: tuple, sizes_shape: tuple) -> tuple:
        return (*ids_shape, self.units)

    def call(self, ids: Tensor, sizes: Tensor) -> Tensor:
        wide = ops.cast(ids, "int64")
        bigrams = ops.take(self.bigrams, (wide[:, :-1] * _SPREAD + wide[:, 1:]) % self.buckets, 0)
        bigrams *= ops.cast(_joined(sizes, ops.shape(ids)[1]), bigrams.dtype)[..., None]
        vectors = ops.take(self.unigrams, ids, 0) + ops.pad(bigrams, ((0, 0), (1, 0), (0, 0)))
        return ops.cast(vectors, self.compute_dtype)

    def get_config(self) -> dict:
        settings = {"vocabulary": self.vocabulary, "buckets": self.buckets, "units": self.units}
        return super().get_config() | settings


def _joined(sizes: Tensor, tokens: Tensor) -> Tensor:
    """Whether each token shares a sentence with the next, [transcripts, tokens - 1]."""
    sentence = token_sentences(sizes, tokens)
    return ops.equal(sentence[:, :-1], sentence[:, 1:])
