"""The layers that only ``accurate`` has, in ONNX."""

from typing import Any

from storyseam.components.packaging.onnx_layers import either_side
from storyseam.components.packaging.onnx_measures import sentence_numbers
from storyseam.components.packaging.onnx_writer import MICROSOFT, GraphWriter, Lookup
from storyseam.keras_models.layers.adapter import CENTRING_REACH, CONTRAST_GAIN, COSINE_REACHES


def contrast(graph: GraphWriter, _: Any, vectors: str, sizes: str) -> str:
    def around(values: str) -> str:
        sides = either_side(graph, values, (CENTRING_REACH,))
        return graph("Sub", graph("Gather", sides, 1, axis=2), graph("Gather", sides, 0, axis=2))

    weights = _roots(graph, graph.cast(sizes))
    mean = graph("Div", around(graph("Mul", vectors, weights)), graph("Add", around(weights), 1e-3))
    return graph("Mul", graph("Sub", vectors, mean), float(CONTRAST_GAIN))


def sentence_cosines(graph: GraphWriter, _: Any, vectors: str, sizes: str) -> str:
    weighted = graph("Mul", vectors, _roots(graph, graph.cast(sizes)))
    sums = either_side(graph, weighted, COSINE_REACHES)
    norms = graph("Sqrt", graph("Add", graph("ReduceSumSquare", sums, [3]), 1e-2))
    left, right = graph.several(2, "Split", graph("Div", sums, norms), axis=2, num_outputs=2)
    pairs = graph("FusedMatMul", left, right, transB=1, alpha=-3.0, domain=MICROSOFT)
    return graph("Reshape", pairs, [0, 0, -1])


def unit_normalization(graph: GraphWriter, _: Any, rows: str) -> str:
    return graph("LpNormalization", rows, axis=2)


def spread_over_pieces(graph: GraphWriter, _: Any, vectors: str, ids: str, sizes: str) -> Lookup:
    shares = graph("Div", vectors, _roots(graph, graph("Add", graph.cast(sizes), 8.0)))
    sentences = graph("Unsqueeze", sentence_numbers(graph, ids, sizes), [0])
    return Lookup(graph("Squeeze", shares, [0]), sentences)


def _roots(graph: GraphWriter, sizes: str) -> str:
    return graph("Unsqueeze", graph("Sqrt", sizes), [2])
