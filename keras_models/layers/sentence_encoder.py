"""The pretrained sentence encoder, through KerasHub."""

from typing import Any

import keras
from keras import ops

from storyseam.bundled.encoder import (
    LAYERS,
    MOST_PIECES,
    OPENER,
    SEPARATOR,
    WIDTH,
    fetch_encoder,
)
from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import present, register, rows_at, sentence_starts

_SENTENCES_A_STEP = 32


@register
class SentenceEncoder(keras.layers.Layer):
    """``ids`` and ``sizes`` -> [transcripts, sentences, WIDTH]: the mean of each one's outputs.

    Only the first ``depth`` layers are run. ``onnx_encoder.py`` does the same without TensorFlow.
    Sentences go through in order of length, a few at a time, so that little padding is computed
    and memory does not grow with the transcript. Padding gives zeros.
    """

    def __init__(self, depth: int = LAYERS, **kwargs: Any) -> None:
        import keras_hub  # It takes seconds to import, and most runs do not need it.

        super().__init__(**kwargs | {"trainable": False})
        self.depth = depth
        whole = keras_hub.models.BertBackbone.from_preset(
            fetch_encoder(), dtype=self.dtype_policy.name
        )
        self.backbone = keras.Model(whole.input, whole.transformer_layers[depth - 1].output)
        self.backbone.trainable = False
        self.built = True

    def call(self, ids: Tensor, sizes: Tensor) -> Tensor:
        transcripts, sentences = ops.shape(sizes)[0], ops.shape(sizes)[1]
        rows = ops.arange(transcripts, dtype="int32")[:, None] * ops.shape(ids)[1]
        starts = ops.reshape(sentence_starts(sizes) + rows, (-1,))
        flat_ids, flat_sizes = ops.reshape(ids, (-1,)), ops.reshape(sizes, (-1,))
        order = ops.argsort(flat_sizes)

        def encode_next(done: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
            chosen = order[done : done + _SENTENCES_A_STEP]
            encoded = self._encode(flat_ids, ops.take(starts, chosen), ops.take(flat_sizes, chosen))
            return done + _SENTENCES_A_STEP, ops.scatter_update(vectors, chosen[:, None], encoded)

        _, vectors = ops.while_loop(
            lambda done, _: done < transcripts * sentences,
            encode_next,
            (
                ops.sum(ops.cast(flat_sizes == 0, "int32")),
                ops.zeros((transcripts * sentences, WIDTH)),
            ),
        )
        return ops.reshape(vectors, (transcripts, sentences, WIDTH))

    def _encode(self, ids: Tensor, starts: Tensor, sizes: Tensor) -> Tensor:
        sizes = ops.minimum(sizes, MOST_PIECES)[:, None]
        places = ops.arange(ops.max(sizes) + 1, dtype="int32")[None]
        pieces = ops.take(ids, ops.maximum(starts[:, None] + ops.minimum(places, sizes) - 1, 0))
        pieces = ops.where(places == 0, OPENER, ops.where(places == sizes, SEPARATOR, pieces))
        mask = ops.cast(places <= sizes, "int32")
        outputs = self.backbone(
            {"token_ids": pieces * mask, "segment_ids": 0 * mask, "padding_mask": mask},
            training=False,
        )
        total = ops.sum(ops.cast(outputs, "float32") * present(mask, "float32"), axis=1)
        return total / ops.cast(sizes + 1, "float32")

    def compute_output_spec(self, ids: Tensor, sizes: Tensor) -> Tensor:
        return keras.KerasTensor((*sizes.shape, WIDTH), "float32")

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"depth": self.depth}


@register
class SpreadOverPieces(keras.layers.Layer):
    """A vector for each sentence -> a share of it for each of its pieces, and none for padding."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})

    def call(self, vectors: Tensor, ids: Tensor, sizes: Tensor) -> Tensor:
        closes = ops.cast(ids == SEPARATOR, "int32")
        sentences = ops.cumsum(closes, axis=1) - closes
        # A long sentence says more than a short one, but not in proportion.
        shares = vectors * ops.rsqrt(ops.cast(sizes, "float32") + 8)[..., None]
        return rows_at(shares, sentences[..., None])[:, :, 0] * present(ids, "float32")

    def compute_output_spec(self, vectors: Tensor, ids: Tensor, sizes: Tensor) -> Tensor:
        return keras.KerasTensor((*ids.shape, vectors.shape[-1]), "float32")
