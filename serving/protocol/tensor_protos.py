"""Arrays to and from ``TensorProto`` messages."""

from typing import Any

from numpy.typing import NDArray

from storyseam.serving.protocol.status import invalid
from storyseam.serving.tensorflow_import import import_tensorflow

_TYPED_FIELDS = {
    "bool": "bool_val",
    "float32": "float_val",
    "float64": "double_val",
    "int32": "int_val",
    "int64": "int64_val",
    "object": "string_val",
}


def write_tensor(array: NDArray[Any], proto: Any) -> None:
    """Fill the typed field, as TF Serving does: many clients read no ``tensor_content``."""
    tf = import_tensorflow()
    if array.dtype.name not in _TYPED_FIELDS:
        proto.CopyFrom(tf.make_tensor_proto(array))
        return
    proto.dtype = tf.as_dtype(array.dtype).as_datatype_enum
    proto.tensor_shape.CopyFrom(tf.TensorShape(array.shape).as_proto())
    getattr(proto, _TYPED_FIELDS[array.dtype.name]).extend(array.ravel().tolist())


def read_tensor(proto: Any, name: str) -> NDArray[Any]:
    """Read either encoding."""
    try:
        return import_tensorflow().make_ndarray(proto)
    except (TypeError, ValueError):
        raise invalid(f"tensor parsing error: {name}") from None
