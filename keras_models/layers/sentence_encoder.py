"""The pretrained sentence encoder, through KerasHub."""

from pathlib import Path
from typing import Any

import keras
from keras import ops

from storyseam.errors import ModelError
from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.stream import present, register, rows_at, sentence_starts

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
#: The bundled weights were trained on this commit of it.
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH = 384
#: In its vocabulary: the piece for what it cannot spell, and those around a sentence.
UNKNOWN, OPENER, SEPARATOR = 100, 101, 102
#: A longer sentence is read up to here.
MOST_PIECES = 96
_SENTENCES_A_STEP = 32
_FILES = ("config.json", "model.safetensors", "vocab.txt")


def fetch_encoder() -> str:
    """The encoder's folder in the Hugging Face cache. Once it is there, nothing is sent."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(REPOSITORY, name, revision=REVISION) for name in _FILES]
    except Exception as error:  # Those of its HTTP client have no class in common with its own.
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            f"Cannot fetch {REPOSITORY} from the Hugging Face Hub ({cause}). Connect once, or set "
            "HF_HOME to a folder that has it or can be written. The model fast needs no download."
        ) from None
    return str(Path(paths[0]).parent)


@register
class SentenceEncoder(keras.layers.Layer):
    """``ids`` and ``sizes`` -> [transcripts, sentences, WIDTH]: the mean of each one's outputs.

    Sentences go through in order of length, a few at a time, so that little padding is computed
    and memory does not grow with the transcript. Padding gives zeros.
    """

    def __init__(self, **kwargs: Any) -> None:
        import keras_hub  # It takes seconds to import, and most runs do not need it.

        super().__init__(**kwargs | {"trainable": False})
        self.backbone = keras_hub.models.BertBackbone.from_preset(
            fetch_encoder(), dtype=self.dtype_policy.name
        )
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
        )["sequence_output"]
        total = ops.sum(ops.cast(outputs, "float32") * present(mask, "float32"), axis=1)
        return total / ops.cast(sizes + 1, "float32")

    def compute_output_spec(self, ids: Tensor, sizes: Tensor) -> Tensor:
        return keras.KerasTensor((*sizes.shape, WIDTH), "float32")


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
