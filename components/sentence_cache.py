"""Run a frozen sentence encoder once for each distinct sentence, not once for each epoch."""

from collections.abc import Iterator, Sequence

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from tqdm import tqdm

from storyseam.components.artifacts import Examples
from storyseam.components.batches import Batch, Batches
from storyseam.components.records import read_records
from storyseam.keras_models.base import SENTENCE_ENCODER
from storyseam.text import Ids

_SENTENCES_AT_ONCE = 1_024
_VECTORS = "vectors"


def without_encoder(model: keras.Model, examples: Examples, batches: Batches) -> keras.Model:
    """The model from its encoder on, with ``batches`` extended to feed it. Layers are shared."""
    encoder = next((layer for layer in model.layers if layer.name == SENTENCE_ENCODER), None)
    if encoder is None:
        return model
    rows: dict[bytes, int] = {}
    for split in ("train", "validation"):
        for passage in read_records(examples.shards(split)).as_numpy_iterator():
            for sentence in _sentences(passage["ids"], passage["sizes"]):
                rows.setdefault(sentence, len(rows))
    vectors = encode_sentences(encoder, [np.frombuffer(sentence, np.int32) for sentence in rows])

    def look_up(ids: Ids, sizes: Ids) -> NDArray:
        transcripts = (_sentences(*row) for row in zip(ids, sizes, strict=True))
        found = vectors[[[rows.get(sentence, 0) for sentence in row] for row in transcripts]]
        return found * (sizes > 0)[..., None].astype(np.float32)

    def extend(batch: Batch) -> Batch:
        found = tf.numpy_function(look_up, [batch["ids"], batch["sizes"]], tf.float32, False)
        return batch | {_VECTORS: tf.ensure_shape(found, encoder.output.shape)}

    batches.extend = extend
    return keras.Model(model.input | {_VECTORS: encoder.output}, model.output)


def encode_sentences(encoder: keras.layers.Layer, sentences: Sequence[Ids]) -> NDArray:
    """[sentences, width], in float16."""
    row = tf.TensorSpec([1, None], tf.int32)
    encode = tf.function(encoder.__call__, input_signature=[row, row], autograph=False)
    parts = []
    starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
    for start in tqdm(starts, "  encoding sentences", leave=False, disable=None):
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        vectors = encode(np.concatenate(part)[None], np.array([[*map(len, part)]], np.int32))
        parts.append(vectors.numpy()[0].astype(np.float16))
    return np.concatenate(parts)


def _sentences(ids: Ids, sizes: Ids) -> Iterator[bytes]:
    ends = np.cumsum(sizes)
    return (ids[end - size : end].tobytes() for end, size in zip(ends, sizes, strict=True))
