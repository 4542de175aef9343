"""The computation of ``fast``'s Keras model as ONNX graphs for one transcript, without weights."""

import logging
from typing import Any

import keras
import onnx
import tensorflow as tf
import tf2onnx

from storyseam import bundled
from storyseam.components.packaging.onnx_rewrites import rewrite
from storyseam.components.packaging.stored_model import named_weights
from storyseam.keras_models.base import Tensor, served_outputs
from storyseam.keras_models.layers.cohesion import Repeats, WindowCosines
from storyseam.keras_models.layers.stream import SentenceSummary

_OPSET = 18


def onnx_graphs(model: keras.Model, vocabulary: int) -> dict[str, bytes]:
    """``measures`` and ``wording`` can run side by side, and ``scores`` reads what they give.

    Keras cannot save a model once it has been cut up, so give a copy.
    """

    def outputs(name: str, kind: type[keras.Layer]) -> dict[str, Tensor]:
        layers = [layer for layer in model.layers if isinstance(layer, kind)]
        return {f"{name}_{index}": layer.output for index, layer in enumerate(layers)}

    text = {name: model.input[name] for name in ("ids", "sizes")}
    rest = {name: model.input[name] for name in ("sizes", "evidence")}
    measures = outputs("cosines", WindowCosines) | outputs("repeats", Repeats)
    wording = outputs("wording", SentenceSummary)
    parts = {
        "measures": (text, measures),
        "wording": (text, wording),
        "scores": (rest | measures | wording, served_outputs(model.output)),
    }
    return {name: _convert(*ends, vocabulary) for name, ends in parts.items()}


def _convert(inputs: dict[str, Tensor], outputs: dict[str, Tensor], vocabulary: int) -> bytes:
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    part = keras.Model([*inputs.values()], outputs)
    weights = {bundled.graph_name(key): weight for key, weight in named_weights(part).items()}
    signature = [tf.TensorSpec((1, *t.shape[1:]), t.dtype, name) for name, t in inputs.items()]
    signature += [tf.TensorSpec(w.shape, w.dtype, name) for name, w in weights.items()]

    @tf.function(autograph=False)
    def compute(*tensors: Any) -> Any:
        given, values = tensors[: len(inputs)], tensors[len(inputs) :]
        with keras.StatelessScope(zip(weights.values(), values, strict=True)):
            return part(list(given), training=False)

    converted, _ = tf2onnx.convert.from_function(compute, signature, opset=_OPSET)
    rewrite(converted.graph, set(weights), vocabulary)
    onnx.checker.check_model(converted)  # tf2onnx only logs an operator that it cannot convert.
    _leave_places(converted.graph, weights)
    return converted.SerializeToString()


def _leave_places(graph: onnx.GraphProto, weights: dict[str, keras.Variable]) -> None:
    """The weights change from inputs to constants, whose values the loader supplies."""
    for tensor in [tensor for tensor in graph.input if tensor.name in weights]:
        graph.input.remove(tensor)
        graph.initializer.add(
            name=tensor.name,
            data_type=onnx.TensorProto.FLOAT,
            dims=weights[tensor.name].shape,
            data_location=onnx.TensorProto.EXTERNAL,
        ).external_data.add(key="location", value="weights.npz")
