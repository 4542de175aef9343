"""From one vector for each token to one for each sentence."""

from typing import Any, Literal, get_args

import keras
from keras import ops

from storyseam.keras_models.base import Tensor

Pooling = Literal["average", "last", "attention", "max", "sum"]


def token_sentences(sizes: Tensor, tokens: Tensor) -> Tensor:
    """Each token's sentence, [transcripts, tokens], counted through the batch; -1 for padding."""
    transcripts, sentences = ops.shape(sizes)
    row = ops.arange(transcripts)[:, None]
    ends = ops.reshape(ops.cumsum(sizes, axis=1) + row * (tokens + 1), (-1,))
    ending = ops.segment_sum(ops.ones_like(ends), ends, transcripts * (tokens + 1))
    ended = ops.cumsum(ops.reshape(ending, (transcripts, tokens + 1)), axis=1)[:, :-1]
    return ops.where(ended < sentences, ended + row * sentences, -1)


@keras.saving.register_keras_serializable("storyseam")
class SentencePooling(keras.layers.Layer):
    """Pools ``vectors`` [transcripts, tokens, width] into [transcripts, sentences, width].

    A sentence with no tokens gives zeros. ``attention`` weighs a token by ``u . tanh(W h)``.
    """

    def __init__(
        self, mode: Pooling, kernel_initializer: Any = "glorot_uniform", **kwargs: object
    ) -> None:
        if mode not in get_args(Pooling):
            raise ValueError(f"mode must be one of {get_args(Pooling)}, not {mode!r}")
        super().__init__(**kwargs)
        self.mode = mode
        self.kernel_initializer = keras.initializers.get(kernel_initializer)

    def build(self, vectors_shape: tuple, sizes_shape: tuple) -> None:
        if self.mode == "attention":
            width = vectors_shape[-1]
            self.kernel = self.add_weight((width, width), self.kernel_initializer, name="kernel")
            self.query = self.add_weight((width, 1), self.kernel_initializer, name="query")

    def compute_output_shape(self, vectors_shape: tuple, sizes_shape: tuple) -> tuple:
        return (*sizes_shape, vectors_shape[-1])

    def call(self, vectors: Tensor, sizes: Tensor) -> Tensor:
        transcripts, tokens, width = ops.shape(vectors)
        vectors = ops.reshape(vectors, (-1, width))
        if self.mode == "last":
            last = ops.cumsum(sizes, axis=1) - 1 + tokens * ops.arange(transcripts)[:, None]
            pooled = ops.take(vectors, last, axis=0)
        else:
            sentence = ops.reshape(token_sentences(sizes, tokens), (-1,))
            pooled = self._reduce(vectors, sentence, ops.reshape(sizes, (-1, 1)))
            pooled = ops.reshape(ops.cast(pooled, self.compute_dtype), (*ops.shape(sizes), width))
        return ops.where(sizes[..., None] > 0, pooled, ops.zeros_like(pooled))

    def _reduce(self, vectors: Tensor, sentence: Tensor, sizes: Tensor) -> Tensor:
        count = ops.shape(sizes)[0]
        # Half precision cannot add up a long sentence.
        values = ops.cast(vectors, "float32")
        if self.mode == "max":
            return ops.segment_max(values, sentence, count)
        if self.mode == "attention":
            scores = ops.matmul(ops.tanh(ops.matmul(vectors, self.kernel)), self.query)
            scores = ops.cast(scores, "float32")
            best = ops.take(ops.segment_max(scores, sentence, count), sentence, axis=0)
            # The clip keeps padding finite: it belongs to no sentence, so it has no best score.
            weights = ops.exp(ops.minimum(scores - ops.stop_gradient(best), 1.0))
            totals = ops.where(sizes > 0, ops.segment_sum(weights, sentence, count), 1.0)
            return ops.segment_sum(values * weights, sentence, count) / totals
        sums = ops.segment_sum(values, sentence, count)
        return sums if self.mode == "sum" else sums / ops.cast(ops.maximum(sizes, 1), "float32")

    def get_config(self) -> dict:
        return super().get_config() | {
            "mode": self.mode,
            "kernel_initializer": keras.initializers.serialize(self.kernel_initializer),
        }
