"""A passage as a TFRecord, and TFRecords as batches for Keras."""

import hashlib
from typing import Any

import tensorflow as tf

from storyseam.components import files
from storyseam.components.data.passage import Passage
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN

#: Each is stored as little-endian bytes, which is far quicker to write than a list.
_FIELDS = dict.fromkeys(("ids", "sizes", "labels", "voices"), tf.int32) | {"evidence": tf.float32}


def to_record(passage: Passage) -> bytes:
    example = tf.train.Example()
    for name, dtype in _FIELDS.items():
        values = getattr(passage, name).astype(dtype.as_numpy_dtype)
        example.features.feature[name].bytes_list.value.append(values.tobytes())
    return example.SerializeToString(deterministic=True)


def read_records(pattern: str) -> tf.data.Dataset:
    """Beam numbers its shards by chance, so they are ordered by what they begin with."""

    def opening(path: str) -> bytes:
        with files.gfile.GFile(path, "rb") as file:
            return hashlib.sha256(file.read(1 << 16)).digest()

    paths = sorted(files.gfile.glob(pattern), key=opening)
    shards = tf.data.Dataset.from_tensor_slices(paths)
    return shards.interleave(tf.data.TFRecordDataset, cycle_length=len(paths)).map(_parse)


def _parse(record: Any) -> dict[str, Any]:
    stored = tf.io.parse_single_example(
        record, dict.fromkeys(_FIELDS, tf.io.FixedLenFeature([], tf.string))
    )
    values = {name: tf.io.decode_raw(stored[name], dtype) for name, dtype in _FIELDS.items()}
    # A passage of stop words has no ids, and the models need a column.
    values["ids"] = tf.pad(values["ids"], [[0, tf.maximum(1 - tf.size(values["ids"]), 0)]])
    values["evidence"] = tf.reshape(values["evidence"], [-1, EVIDENCE_CHANNELS])
    return values | {"lengths": tf.size(values["sizes"])}


def batch(passages: tf.data.Dataset, size: int) -> tf.data.Dataset:
    padding = dict.fromkeys([*_FIELDS, "lengths"], 0) | {"evidence": UNKNOWN}
    return passages.padded_batch(size, padding_values=padding)
