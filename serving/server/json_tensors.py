"""The bodies of a REST prediction, in row (``instances``) and columnar (``inputs``) form."""

import base64
import json
from typing import Any

import numpy as np
import orjson
import tensorflow as tf
from numpy.typing import NDArray

from storyseam.scorer import DEFAULT_SIGNATURE
from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import invalid
from storyseam.serving.server.options import Options
from storyseam.serving.server.tensors import check_shape

_JSON_TYPES = {"f": (float, int), "i": (int,), "u": (int,), "b": (bool,)}


def read_request(body: bytes, model: SavedModel, options: Options) -> tuple[str, Tensors, bool]:
    """The signature's name, its inputs, and whether they came as rows."""
    try:
        request = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise invalid(f"JSON Parse error: {error}") from None
    if not isinstance(request, dict) or ("instances" in request) == ("inputs" in request):
        raise invalid("The request must be an object with exactly one of 'inputs' or 'instances'.")
    name = request.get("signature_name", "")
    if not isinstance(name, str):
        raise invalid("'signature_name' key must be a string value.")
    name = name or DEFAULT_SIGNATURE
    if name not in model.signatures:
        raise invalid(f'Serving signature name: "{name}" not found in signature def')

    specs, in_rows = model.signatures[name].inputs, "instances" in request
    if in_rows:
        columns = _from_rows(request["instances"], set(specs))
    else:
        columns = _named(request["inputs"], set(specs))
    if missing := set(specs) - columns.keys():
        raise invalid(f"Missing named input: {min(missing)} in 'inputs' object.")
    inputs = {key: _tensor(key, columns[key], spec.dtype, options) for key, spec in specs.items()}
    return name, inputs, in_rows


def write_reply(outputs: Tensors, in_rows: bool) -> bytes:
    columns = {name: _plain(name, array) for name, array in outputs.items()}
    if in_rows:
        heights = {np.shape(array)[:1] for array in outputs.values()}
        if len(heights) != 1 or heights == {()}:
            raise invalid("The outputs have no common first dimension. Send 'inputs' instead.")
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        reply = {"predictions": [_unnamed_if_single(row) for row in rows]}
    else:
        reply = {"outputs": _unnamed_if_single(columns)}
    if all(array.dtype.kind != "f" or np.isfinite(array).all() for array in outputs.values()):
        return orjson.dumps(reply, default=_listed, option=orjson.OPT_SERIALIZE_NUMPY)
    # Much slower, but orjson would write NaN and Infinity as null.
    return json.dumps(reply, default=_listed).encode()


def _from_rows(instances: Any, names: set[str]) -> dict[str, Any]:
    if not isinstance(instances, list) or not instances:
        raise invalid("'instances' must be a list with at least one value.")
    rows = [_named(instance, names) for instance in instances]
    if any(row.keys() != names for row in rows):
        raise invalid(f"Each of 'instances' must have exactly the inputs {sorted(names)}.")
    return {name: [row[name] for row in rows] for name in names}


def _named(value: Any, names: set[str]) -> dict[str, Any]:
    if isinstance(value, dict) and value.keys() != {"b64"}:
        return value
    if len(names) != 1:
        raise invalid(f"Expected an object with the named inputs {sorted(names)}.")
    return dict.fromkeys(names, value)


def _tensor(name: str, nested: Any, dtype_number: int, options: Options) -> NDArray[Any]:
    shape: list[int] = []
    values = [nested]
    while values and isinstance(values[0], list):
        shape.append(len(values[0]))
        check_shape(name, shape, options)
        if any(not isinstance(row, list) or len(row) != shape[-1] for row in values):
            raise invalid(f"Input {name} is ragged: each of its lists must have the same size.")
        values = [value for row in values for value in row]

    dtype = tf.as_dtype(dtype_number)
    numpy_dtype = np.dtype(dtype.as_numpy_dtype)
    try:
        if dtype == tf.string:
            values = [_string(value) for value in values]
        elif any(type(value) not in _JSON_TYPES.get(numpy_dtype.kind, ()) for value in values):
            raise TypeError
        return np.array(values, numpy_dtype).reshape(shape)
    except (KeyError, OverflowError, TypeError, ValueError):
        raise invalid(f"Input {name} is not a tensor of expected type: {dtype.name}") from None


def _string(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode(errors="replace")
    return base64.b64decode(value["b64"], validate=True)


def _plain(name: str, array: NDArray[Any]) -> Any:
    def text(value: bytes) -> Any:
        if name.endswith("_bytes"):
            return {"b64": base64.b64encode(value).decode()}
        return value.decode(errors="replace")

    return np.vectorize(text, [object])(array).tolist() if array.dtype == object else array


def _unnamed_if_single(outputs: dict[str, Any]) -> Any:
    return next(iter(outputs.values())) if len(outputs) == 1 else outputs


def _listed(array: NDArray[Any]) -> Any:
    return array.tolist()
