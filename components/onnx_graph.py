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
    onnx.checker.check_model(graph)  # tf2onnx only logs an operator that it cannot convert.
    return graph.SerializeToString()
