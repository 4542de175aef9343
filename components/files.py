"""Small files by path or bucket URL, through TensorFlow's file systems."""

import gzip
import io
import json
import uuid
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

gfile = tf.io.gfile


def read_bytes(path: str) -> bytes:
    with gfile.GFile(path, "rb") as file:
        return file.read()


def write_bytes(path: str, data: bytes) -> None:
    """A reader finds the old file or the whole new one."""
    folder, _, name = path.rpartition("/")
    partial = f"{folder}/.{name}.{uuid.uuid4().hex}"
    gfile.makedirs(folder)
    try:
        with gfile.GFile(partial, "wb") as file:
            file.write(data)
        gfile.rename(partial, path, overwrite=True)
    finally:
        if gfile.exists(partial):
            gfile.remove(partial)


def read_json(path: str) -> Any:
    return json.loads(read_bytes(path))


def write_json(path: str, value: Any) -> None:
    write_bytes(path, (json.dumps(value, indent=1) + "\n").encode())


def read_arrays(path: str) -> dict[str, NDArray]:
    return dict(np.load(io.BytesIO(read_bytes(path))))


def write_arrays(path: str, arrays: Mapping[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    write_bytes(path, buffer.getvalue())


def read_json_lines(pattern: str) -> Iterator[Any]:
    """Stream the records of gzipped shards."""
    for path in sorted(gfile.glob(pattern)):
        with gfile.GFile(path, "rb") as file, gzip.open(file) as lines:
            yield from map(json.loads, lines)


def remove_tree(path: str) -> None:
    if gfile.exists(path):
        gfile.rmtree(path)


def copy_tree(source: str, target: str) -> None:
    for folder, _, names in gfile.walk(source):
        copy = target + folder.removeprefix(source)
        gfile.makedirs(copy)
        for name in names:
            gfile.copy(f"{folder}/{name}", f"{copy}/{name}", overwrite=True)
