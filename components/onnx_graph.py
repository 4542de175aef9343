"""A Keras model's computation as an ONNX graph that takes its weights as inputs."""

import logging
from typing import Any

import keras
import tensorflow as tf

from storyseam import bundled
from storyseam.components.stored_model import named_weights

_OPSET = 18


def onnx_graph(model: keras.Model) -> bytes:
    import onnx
    import tf2onnx

    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    weights = named_weights(model)
    signature = [tf.TensorSpec(t.shape, t.dtype, name) for name, t in model.input.items()]
    signature += [
        tf.TensorSpec(w.shape, w.dtype, bundled.graph_input(k)) for k, w in weights.items()
    ]

    @tf.function(autograph=False)
    def scores(*tensors: Any) -> Any:
        inputs, values = tensors[: len(model.input)], tensors[len(model.input) :]
        with keras.StatelessScope(zip(weights.values(), values, strict=True)):
            return model(dict(zip(model.input, inputs, strict=True)), training=False)

    graph, _ = tf2onnx.convert.from_function(scores, signature, opset=_OPSET)
    _sort_exactly(graph)
    onnx.checker.check_model(graph)  # tf2onnx only logs an operator that it cannot convert.
    return graph.SerializeToString()


def _sort_exactly(model: Any) -> None:
    """tf2onnx casts integers to float32 to sort them, which rounds those past 2**24."""
    from onnx import TensorProto

    sorts = [node for node in model.graph.node if node.op_type == "TopK"]
    sorted_values = {node.input[0] for node in sorts}
    for node in model.graph.node:
        if node.op_type == "Cast" and node.output[0] in sorted_values:
            node.attribute[0].i = TensorProto.DOUBLE
