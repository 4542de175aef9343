"""``fast``'s Keras model as an ONNX graph for one transcript, without its weights.

The Keras layers are written to train quickly, on padded batches. Each has a counterpart here that
suits ONNX Runtime, and tests hold the two to the same scores.
"""

from collections.abc import Callable
from typing import Any

import keras

from storyseam import bundled
from storyseam.components.packaging import onnx_adapter, onnx_layers, onnx_measures, onnx_quantized
from storyseam.components.packaging.onnx_writer import GraphWriter, Lookup
from storyseam.components.packaging.stored_model import named_weights
from storyseam.errors import ModelError
from storyseam.keras_models.base import SENTENCE_ENCODER, served_outputs

#: By the name of the layer's class.
_FLOAT32: dict[str, Callable[..., Any]] = {
    "Add": onnx_layers.add,
    "CommonPieces": onnx_layers.common_pieces,
    "Concatenate": onnx_layers.concatenate,
    "Contrast": onnx_adapter.contrast,
    "Dense": onnx_layers.dense,
    "Dropout": onnx_layers.dropout,
    "Ensemble": onnx_layers.ensemble,
    "FrozenTable": onnx_layers.frozen_table,
    "Length": onnx_measures.length,
    "NearbyTurns": onnx_layers.nearby_turns,
    "PausesAndTurns": onnx_measures.pauses_and_turns,
    "Project": onnx_layers.project,
    "RMSNormalization": onnx_layers.rms_normalization,
    "Repeats": onnx_measures.repeats,
    "SameVoice": onnx_layers.same_voice,
    "SentenceCosines": onnx_adapter.sentence_cosines,
    "SentenceMixer": onnx_layers.sentence_mixer,
    "SentenceSummary": onnx_layers.sentence_summary,
    "SpreadOverPieces": onnx_adapter.spread_over_pieces,
    "Surroundings": onnx_layers.surroundings,
    "TokenMixer": onnx_layers.token_mixer,
    "UnitNormalization": onnx_adapter.unit_normalization,
    "WindowCosines": onnx_measures.window_cosines,
}
_EIGHT_BITS: dict[str, Callable[..., Any]] = _FLOAT32 | {
    "SentenceMixer": onnx_quantized.sentence_mixer,
    "SentenceSummary": onnx_quantized.sentence_summary,
    "TokenMixer": onnx_quantized.token_mixer,
}
#: On a pretrained table they depend on no trained weight, so models can share them.
_MEASURES = ("WindowCosines", "Repeats")


def onnx_graphs(model: keras.Model, *, quantized: bool = False) -> dict[str, bytes]:
    """By file name: the network, with the served outputs, and the graphs that run before it.

    A sentence encoder stays outside: its vectors are one more input, which has the layer's name.
    """
    graph = GraphWriter({id(weight): key for key, weight in named_weights(model).items()})
    writers = _EIGHT_BITS if quantized else _FLOAT32
    tensors: dict[int, Any] = {}
    for step in model.operations:
        kind, output = type(step).__name__, step.output
        if isinstance(step, keras.layers.InputLayer) or step.name == SENTENCE_ENCODER:
            tensors[id(output)] = graph.input(step.name, output.dtype, (1, *output.shape[1:]))
        elif kind in writers:
            inputs = [tensors[id(each)] for each in keras.tree.flatten(step.input)]
            made = writers[kind](graph, step, *inputs)
            if (
                any(isinstance(each, Lookup) and each.scales for each in inputs)
                and kind in _MEASURES
            ):
                made = graph.apart(bundled.MEASURES_GRAPH, kind, made, output.shape[-1])
            elif kind == "SentenceSummary":
                name = f"wording_{len(graph.stages[bundled.WORDING_GRAPH])}"
                made = graph.apart(bundled.WORDING_GRAPH, name, made, output.shape[-1])
            tensors[id(output)] = made
        else:
            raise ModelError(f"{model.name}: its {kind} has no ONNX form. Add one in {__name__}.")
    outputs = {name: tensors[id(each)] for name, each in served_outputs(model.output).items()}
    stages = graph.stages | {bundled.GRAPH: outputs}
    return {name: graph.serialized(made) for name, made in stages.items()}
