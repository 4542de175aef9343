"""The fields of TF Serving's messages that the client uses. Its own package imports TensorFlow."""

from itertools import pairwise
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory, text_format
from numpy.typing import NDArray

from storyseam.serving.protocol.status import Code, StatusError

# On the wire, a map is a list of pairs and an enum is an integer.
_PROTO = """
name: "storyseam_client.proto"
syntax: "proto3"
message_type { name: "Version" field { name: "value" number: 1 type: TYPE_INT64 } }
message_type {
  name: "ModelSpec"
  field { name: "name" number: 1 type: TYPE_STRING }
  field { name: "version" number: 2 type: TYPE_MESSAGE type_name: "Version" }
  field { name: "signature_name" number: 3 type: TYPE_STRING }
  field { name: "version_label" number: 4 type: TYPE_STRING }
}
message_type { name: "Dim" field { name: "size" number: 1 type: TYPE_INT64 } }
message_type {
  name: "Shape"
  field { name: "dim" number: 2 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: "Dim" }
}
message_type {
  name: "Tensor"
  field { name: "dtype" number: 1 type: TYPE_INT32 }
  field { name: "tensor_shape" number: 2 type: TYPE_MESSAGE type_name: "Shape" }
  field { name: "tensor_content" number: 4 type: TYPE_BYTES }
  field { name: "float_val" number: 5 label: LABEL_REPEATED type: TYPE_FLOAT }
  field { name: "double_val" number: 6 label: LABEL_REPEATED type: TYPE_DOUBLE }
  field { name: "int_val" number: 7 label: LABEL_REPEATED type: TYPE_INT32 }
  field { name: "string_val" number: 8 label: LABEL_REPEATED type: TYPE_BYTES }
}
message_type {
  name: "Named"
  field { name: "key" number: 1 type: TYPE_STRING }
  field { name: "value" number: 2 type: TYPE_MESSAGE type_name: "Tensor" }
}
message_type {
  name: "PredictRequest"
  field { name: "model_spec" number: 1 type: TYPE_MESSAGE type_name: "ModelSpec" }
  field { name: "inputs" number: 2 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: "Named" }
}
message_type {
  name: "PredictResponse"
  field { name: "outputs" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: "Named" }
  field { name: "model_spec" number: 2 type: TYPE_MESSAGE type_name: "ModelSpec" }
}
message_type {
  name: "GetModelStatusRequest"
  field { name: "model_spec" number: 1 type: TYPE_MESSAGE type_name: "ModelSpec" }
}
"""
_MESSAGES = message_factory.GetMessages(
    [text_format.Parse(_PROTO, descriptor_pb2.FileDescriptorProto())]
)
PredictRequest = _MESSAGES["PredictRequest"]
PredictResponse = _MESSAGES["PredictResponse"]
GetModelStatusRequest = _MESSAGES["GetModelStatusRequest"]

#: By TensorFlow's number for the type: NumPy's name for it, and the field that holds its values.
_TYPES = {
    1: ("float32", "float_val"),
    2: ("float64", "double_val"),
    3: ("int32", "int_val"),
    7: ("object", "string_val"),
}
_NUMBERS = {name: number for number, (name, _) in _TYPES.items()}


def named_tensor(name: str, array: NDArray[Any]) -> dict[str, Any]:
    """An entry of a request's ``inputs``."""
    dtype = _NUMBERS[array.dtype.name]
    shape = {"dim": [{"size": size} for size in array.shape]}
    tensor = {"dtype": dtype, "tensor_shape": shape, _TYPES[dtype][1]: array.ravel().tolist()}
    return {"key": name, "value": tensor}


def arrays_of(reply: Any) -> dict[str, NDArray[Any]]:
    """A reply's outputs, less those of a type that no export gives."""
    try:
        return {out.key: _array(out.value) for out in reply.outputs if out.value.dtype in _TYPES}
    except (IndexError, ValueError):
        raise StatusError(Code.UNKNOWN, "a tensor's values do not fit its shape") from None


def _array(tensor: Any) -> NDArray[Any]:
    dtype, field = _TYPES[tensor.dtype]
    shape = [dimension.size for dimension in tensor.tensor_shape.dim]
    values: Any = list(getattr(tensor, field))
    if content := tensor.tensor_content:  # With --enable_serialization_as_tensor_content.
        is_text = dtype == "object"
        values = _strings(content, np.prod(shape)) if is_text else np.frombuffer(content, dtype)
    return np.array(values, dtype).reshape(shape)


def _strings(content: bytes, count: Any) -> list[bytes]:
    """Each string's length comes first, as a varint, and then all their bytes."""
    lengths, place = [0], 0
    for _ in range(int(count)):
        shift = length = 0
        while True:
            byte, place = content[place], place + 1
            length, shift = length | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                break
        lengths.append(length)
    edges = place + np.cumsum(lengths)
    return [content[start:end] for start, end in pairwise(edges)]
