"""Run a frozen sentence encoder once for each distinct sentence, not once for each epoch."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from tqdm import tqdm

from storyseam.components.artifacts import Examples
from storyseam.components.data.batches import Batch, Batches
from storyseam.components.data.records import read_records
from storyseam.components.packaging.onnx_encoder import encoder_layer_graph
from storyseam.keras_models.base import SENTENCE_ENCODER
from storyseam.serving.local.onnx_encoder import OnnxEncoder
from storyseam.text.tokenizer import Ids

_SENTENCES_AT_ONCE = 1_024
_VECTORS = "vectors"


def without_encoder(model: keras.Model, examples: Examples, batches: Batches) -> keras.Model:
    """The model from its encoder on, with ``batches`` extended to feed it. Layers are shared."""
    encoder = next((layer for layer in model.layers if layer.name == SENTENCE_ENCODER), None)
    if encoder is None:
        return model
    sentences: dict[bytes, Ids] = {}
    for split in ("train", "validation"):
        for passage in read_records(examples.shards(split)):
            ids, sizes = passage["ids"], passage["sizes"]
            parts = np.split(ids.numpy(), np.cumsum(sizes)[:-1])
            sentences.update(zip(_keys(ids, sizes).numpy(), parts, strict=True))
    # The last row is for padding.
    vectors = np.pad(_encode_quickly(encoder, list(sentences.values())), [(0, 1), (0, 0)])
    with tf.device("CPU"):
        table = tf.convert_to_tensor(vectors)
        numbers = tf.lookup.KeyValueTensorInitializer(list(sentences), tf.range(len(sentences)))
        rows = tf.lookup.StaticHashTable(numbers, len(sentences))

    def extend(batch: Batch) -> Batch:
        ids, sizes = batch["ids"], batch["sizes"]
        keys = _keys(ids[ids > 0], tf.reshape(sizes, [-1]))
        found = tf.gather(table, tf.reshape(rows.lookup(keys), tf.shape(sizes)))
        return batch | {_VECTORS: tf.cast(found, tf.float32)}

    batches.extend = extend
    encoder.output.name = _VECTORS  # Keras warns when an input's key and name differ.
    rest = keras.Model(model.input | {_VECTORS: encoder.output}, model.output)
    rest.input[_VECTORS].name = _VECTORS  # It is a copy, under another name.
    return rest


def _encode_quickly(encoder: keras.layers.Layer, sentences: Sequence[Ids]) -> NDArray:
    if tf.config.list_logical_devices("GPU"):
        return encode_sentences(encoder, sentences)
    return _in_parts(OnnxEncoder(encoder_layer_graph(), encoder.depth), sentences)


def encode_sentences(encoder: keras.layers.Layer, sentences: Sequence[Ids]) -> NDArray:
    """[sentences, width], in float16."""
    row = tf.TensorSpec([1, None], tf.int32)
    encode = tf.function(encoder.__call__, input_signature=[row, row], autograph=False)
    return _in_parts(lambda ids, sizes: encode(ids[None], sizes[None]).numpy()[0], sentences)


def _in_parts(encode: Callable[[Ids, Ids], NDArray], sentences: Sequence[Ids]) -> NDArray:
    parts = []
    starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
    for start in tqdm(starts, "  encoding sentences", leave=False, disable=None):
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        vectors = encode(np.concatenate(part), np.array([*map(len, part)], np.int32))
        parts.append(vectors.astype(np.float16))
    return np.concatenate(parts)


def _keys(ids: Any, sizes: Any) -> Any:
    """Each sentence's ids as one string."""
    sentences = tf.RaggedTensor.from_row_lengths(tf.strings.as_string(ids), sizes, validate=False)
    return tf.strings.reduce_join(sentences, axis=1, separator=" ")
