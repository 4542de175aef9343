"""A passage as a TFRecord, and TFRecords as batches for Keras."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import tensorflow as tf
from apache_beam.io.tfrecordio import _TFRecordUtil

from storyseam import storage
from storyseam.components.data.passage import NO_SIDE, Passage, Side
from storyseam.keras_models.buckets import LONGEST, bucket_of
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN

#: Each is stored as little-endian bytes, which is far quicker to write than a list.
_FIELDS = dict.fromkeys(("ids", "sizes", "labels", "voices"), tf.int32)
_FIELDS |= dict.fromkeys(("evidence", "side"), tf.float32)
_PADDING = dict.fromkeys([*_FIELDS, "lengths"], 0) | {"evidence": UNKNOWN, "side": 0.0}
#: Batches are padded to multiples of these, since the CPU's kernels are compiled for each shape.
_TOKEN_STEP, _SENTENCE_STEP = 384, 32


def to_record(passage: Passage) -> bytes:
    example = tf.train.Example()
    for name, dtype in _FIELDS.items():
        values = getattr(passage, name).astype(dtype.as_numpy_dtype)
        example.features.feature[name].bytes_list.value.append(values.tobytes())
    return example.SerializeToString(deterministic=True)


def tokens_in(record: bytes) -> int:
    (ids,) = tf.train.Example.FromString(record).features.feature["ids"].bytes_list.value
    return len(ids) // _FIELDS["ids"].size


def read_records(pattern: str) -> tf.data.Dataset:
    """Beam numbers its shards by chance, so they are ordered by what they begin with."""

    def opening(path: str) -> bytes:
        with storage.open_file(path) as file:
            return hashlib.sha256(file.read(1 << 16)).digest()

    paths = sorted(storage.match(pattern), key=opening)
    shards = tf.data.Dataset.from_tensor_slices(paths)
    read = _streamed if storage.is_url(pattern) else tf.data.TFRecordDataset
    return shards.interleave(read, cycle_length=len(paths)).map(_parse)


def _streamed(url: Any) -> tf.data.Dataset:
    """TensorFlow's own files have no S3."""

    def records(url: bytes) -> Iterator[bytes]:
        with storage.open_file(url.decode()) as file:
            while record := _TFRecordUtil.read_record(file):
                yield record

    record = tf.TensorSpec([], tf.string)
    return tf.data.Dataset.from_generator(records, output_signature=record, args=[url])


def _parse(record: Any) -> dict[str, Any]:
    stored = tf.io.parse_single_example(
        record, dict.fromkeys(_FIELDS, tf.io.FixedLenFeature([], tf.string, ""))
    )
    values = {name: tf.io.decode_raw(stored[name], dtype) for name, dtype in _FIELDS.items()}
    # A passage of stop words has no ids, and the models need a column.
    values["ids"] = tf.pad(values["ids"], [[0, tf.maximum(1 - tf.size(values["ids"]), 0)]])
    values["evidence"] = tf.reshape(values["evidence"], [-1, EVIDENCE_CHANNELS])
    length, side = tf.size(values["sizes"]), tf.reshape(values["side"], [-1, len(Side)])
    # Records of the first release have none.
    values["side"] = tf.concat([side, tf.tile(NO_SIDE[None], [length - tf.shape(side)[0], 1])], 0)
    return values | {"lengths": length}


def batch(passages: tf.data.Dataset, size: int) -> tf.data.Dataset:
    return passages.padded_batch(size, padding_values=_PADDING)


def pad_to_bucket(batch: dict[str, Any]) -> dict[str, Any]:
    """Also adds ``LONGEST``."""
    widths = tf.numpy_function(
        lambda sizes: np.array(bucket_of(sizes), np.int32),
        [batch["sizes"]],
        tf.int32,
        stateful=False,
    )
    tokens, sentences, longest = tf.unstack(widths, 3)
    padded = {"lengths": batch["lengths"]}
    for name in _FIELDS:
        values, width = batch[name], tokens if name == "ids" else sentences
        margins = [[0, 0], [0, tf.maximum(width - tf.shape(values)[1], 0)], [0, 0]]
        values = tf.pad(values, margins[: values.shape.rank], constant_values=_PADDING[name])
        padded[name] = tf.ensure_shape(values[:, :width], [None, None, *batch[name].shape[2:]])
    return padded | {LONGEST: tf.zeros([tf.size(batch["lengths"]), longest], tf.int32)}


def batch_by_length(passages: tf.data.Dataset, tokens: int) -> tf.data.Dataset:
    """Batches of about ``tokens``, each of passages that are alike in tokens and in sentences."""

    def steps(passage: dict[str, Any]) -> Any:
        across = -(-tf.size(passage["ids"], tf.int64) // _TOKEN_STEP)
        return across * 2**32 - (-tf.size(passage["sizes"], tf.int64) // _SENTENCE_STEP)

    def size(key: Any) -> Any:
        return tf.maximum(tokens // (key // 2**32 * _TOKEN_STEP), 1)

    def padded(key: Any, alike: tf.data.Dataset) -> tf.data.Dataset:
        sentences = key % 2**32 * _SENTENCE_STEP
        shapes: dict[str, Any] = dict.fromkeys(
            ("sizes", "labels", "voices"), tf.stack([sentences])
        ) | {
            "ids": tf.stack([key // 2**32 * _TOKEN_STEP]),
            "evidence": tf.stack([sentences, EVIDENCE_CHANNELS]),
            "side": tf.stack([sentences, len(Side)]),
            "lengths": [],
        }
        return alike.padded_batch(size(key), shapes, _PADDING)

    return passages.group_by_window(steps, padded, window_size_func=size)
