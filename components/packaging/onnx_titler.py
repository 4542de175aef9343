"""The networks of ``keras_models/titler.py`` in ONNX, with their weights as inputs."""

from typing import Any

import numpy as np

from storyseam.components.packaging.onnx_writer import MICROSOFT, GraphWriter
from storyseam.titles.grammar import DISTANCES, NO_PHRASE
from storyseam.titles.networks import Network


def titler_graphs() -> dict[Network, bytes]:
    graphs = {}
    writers: dict[Network, Any] = {
        "words": _words,
        "runs": _runs,
        "terms": _terms,
        "phrases": _phrases,
    }
    for name, outputs_of in writers.items():
        graph = GraphWriter({})
        graphs[name] = graph.serialized(outputs_of(graph))
    return graphs


def _words(graph: GraphWriter) -> dict[str, str]:
    states = _word_vectors(graph)
    for table, given in (("shapes", "word_shapes"), ("marks", "word_marks")):
        rows = graph("Gather", _matrix(graph, table), graph.input(given, "int64", (None,)))
        states = graph("Add", states, rows)
    count = graph("Gather", graph("Shape", states), 0)
    places = graph("Unsqueeze", graph("Range", 0, count, 1), [1])
    for layer, distance in enumerate(DISTANCES):
        padded = graph.pad(states, 0, distance, distance)
        beside = graph("Gather", padded, graph("Add", places, distance * np.arange(3)))
        kernel = graph.input(f"convolution{layer}/kernel", "float32", (3, None, None))
        beside, kernel = graph("Flatten", beside), graph("Flatten", kernel, axis=2)
        states = graph("Add", states, _rectified(graph, f"convolution{layer}", beside, kernel))
    return {"states": states, "tags": graph("Sigmoid", _dense(graph, "tags", states))}


def _runs(graph: GraphWriter) -> dict[str, str]:
    states = _matrix(graph, "states")
    firsts, lasts = (graph.input(name, "int64", (None,)) for name in ("firsts", "lasts"))
    inside = _dense(graph, "inside", states)
    totals = graph("CumSum", inside, 0)
    opening = graph("Sub", graph("Add", _dense(graph, "first", states), inside), totals)
    closing = graph("Add", _dense(graph, "last", states), totals)
    hidden = graph("Add", graph("Gather", opening, firsts), graph("Gather", closing, lasts))
    length = graph("Gather", _matrix(graph, "lengths"), graph("Sub", lasts, firsts))
    logits = _dense(graph, "forms", graph("Relu", graph("Add", hidden, length)))
    # With the runs last, each step from here on goes along whole rows.
    odds = graph("Transpose", logits)
    odds = graph("Exp", graph("Sub", odds, graph("ReduceMax", odds, [0])))
    return {
        "forms": graph("Div", graph.slice(odds, 0, 0, NO_PHRASE), graph("ReduceSum", odds, [0]))
    }


def _terms(graph: GraphWriter) -> dict[str, str]:
    # Its features come with the terms last.
    features = _dense(graph, "term_features", _matrix(graph, "features"), transA=1)
    hidden = graph("Relu", graph("Add", features, _dense(graph, "term_word", _word_vectors(graph))))
    return {"salience": _probability(graph, "term", hidden)}


def _phrases(graph: GraphWriter) -> dict[str, str]:
    hidden = _rectified(graph, "phrase_features", _matrix(graph, "features"))
    return {"merit": _probability(graph, "phrase", hidden)}


def _word_vectors(graph: GraphWriter) -> str:
    rows = graph.input("rows", "int64", (None,))
    vectors = graph("Gather", graph.input("vectors", "int8", (None, None)), rows)
    scales = graph("GatherElements", graph("Squeeze", _matrix(graph, "vector_scales"), [1]), rows)
    return graph("DequantizeLinear", vectors, scales, axis=0)


def _probability(graph: GraphWriter, network: str, hidden: str) -> str:
    logits = _dense(graph, f"{network}_output", _rectified(graph, f"{network}_hidden", hidden))
    return graph("Sigmoid", graph("Squeeze", logits, [1]))


def _rectified(graph: GraphWriter, layer: str, rows: str, kernel: str = "") -> str:
    inputs = rows, kernel or _matrix(graph, f"{layer}/kernel"), _bias(graph, layer)
    return graph("FusedGemm", *inputs, activation="Relu", domain=MICROSOFT)


def _dense(graph: GraphWriter, layer: str, rows: str, **attributes: int) -> str:
    return graph("Gemm", rows, _matrix(graph, f"{layer}/kernel"), _bias(graph, layer), **attributes)


def _bias(graph: GraphWriter, layer: str) -> str:
    return graph.input(f"{layer}/bias", "float32", (None,))


def _matrix(graph: GraphWriter, name: str) -> str:
    return graph.input(name, "float32", (None, None))
