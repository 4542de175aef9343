"""A request's tensors, checked against the signature and the server's limits."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import tensorflow as tf

from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import invalid
from storyseam.serving.protocol.tensor_protos import read_tensor
from storyseam.serving.server.options import Options


def read_inputs(protos: Mapping[str, Any], signature: Any, options: Options) -> Tensors:
    """From a ``PredictRequest``, whose tensors may be far larger than their bytes on the wire."""
    _check_names(set(protos), set(signature.inputs))
    inputs = {}
    for name, proto in protos.items():
        if proto.dtype != (dtype := signature.inputs[name].dtype):
            expected, given = _type_name(dtype), _type_name(proto.dtype)
            raise invalid(f"Expects {name} to be {expected} but {given} is provided")
        shape = [dimension.size for dimension in proto.tensor_shape.dim]
        if min(shape, default=0) < 0:
            raise invalid(f"tensor parsing error: {name}")
        check_shape(name, shape, options)
        inputs[name] = array = read_tensor(proto, name)
        # A short list of values stands for one whose last value repeats.
        if array.dtype == object and sum(map(len, array.flat)) > options.max_request_bytes:
            raise invalid(f"Input {name} holds more than {options.max_request_bytes} bytes.")
    return inputs


def check_shape(name: str, shape: Sequence[int], options: Options) -> None:
    sizes = [max(size, 1) for size in shape]  # An empty row takes memory too.
    if (sentences := math.prod(sizes[:2])) > options.max_sentences:
        raise invalid(
            f"Input {name} has {sentences} sentences, and the limit is {options.max_sentences} "
            "(--max_sentences). Send them in several requests."
        )
    if math.prod(sizes) > options.max_request_bytes:
        raise invalid(f"Input {name} holds more than {options.max_request_bytes} bytes.")


def _check_names(sent: set[str], required: set[str]) -> None:
    def listed(names: set[str]) -> str:
        return "{" + ",".join(sorted(names)) + "}"

    if len(sent) != len(required):
        raise invalid(
            f"input size does not match signature: {len(sent)}!={len(required)} "
            f"len({listed(sent)}) != len({listed(required)}). Sent extra: "
            f"{listed(sent - required)}. Missing but required: {listed(required - sent)}."
        )
    if sent != required:
        raise invalid(
            f"Signature input alias: {min(required - sent)} not found in request {listed(sent)}."
        )


def _type_name(dtype: int) -> str:
    try:
        return tf.as_dtype(dtype).name.replace("float32", "float")
    except TypeError:
        return f"unknown type {dtype}"
