"""The trained layers of ``fast`` in ONNX, in float32, for one transcript with no padding.

Each function takes the graph, a Keras layer and the tensors that the layer's ``call`` takes.
"""

from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from storyseam.components.packaging.onnx_measures import sentence_edges
from storyseam.components.packaging.onnx_writer import GraphWriter, Lookup
from storyseam.keras_models.layers import surroundings as wide
from storyseam.keras_models.layers import voices

#: Of the normalization inside a residual block.
EPSILON = 1e-3


class Image(NamedTuple):
    """Tokens as [1, width, 1, tokens]. The quick convolutions are those for images."""

    tensor: str


def frozen_table(graph: GraphWriter, layer: Any, ids: str) -> Lookup:
    return graph.packed(layer.name, layer.table.shape, ids)


def common_pieces(graph: GraphWriter, layer: Any, ids: str) -> Lookup:
    return Lookup(graph.weight(layer.embeddings), ids)


def add(graph: GraphWriter, _: Any, left: Any, right: Any) -> str | Lookup:
    if not isinstance(left, Lookup):
        return graph("Add", left, right)
    # The common pieces' table is the shorter. A negative padding would cut it.
    missing = graph("Sub", *(graph("Shape", each.table, end=1) for each in (left, right)))
    padded = graph("Pad", right.table, graph("Concat", [0], missing, axis=0), "", [0])
    return Lookup(graph("Add", left.table, padded), left.ids)


def project(graph: GraphWriter, layer: Any, rows: str | Lookup) -> str | Lookup:
    if isinstance(rows, Lookup):
        table = graph("Mul", graph.cast(rows.table), rows.scales)
        return Lookup(graph("MatMul", table, graph.weight(layer.kernel)), rows.ids)
    return graph("MatMul", rows, graph.weight(layer.kernel))


def dense(graph: GraphWriter, layer: Any, rows: str) -> str:
    return graph("Add", project(graph, layer, rows), graph.weight(layer.bias))


def concatenate(graph: GraphWriter, _: Any, *parts: str) -> str:
    return graph("Concat", *parts, axis=2)


def dropout(_: GraphWriter, __: Any, rows: str) -> str:
    return rows


def rms_normalization(graph: GraphWriter, layer: Any, rows: str) -> str:
    return graph("RMSNormalization", rows, graph.weight(layer.scale), epsilon=layer.epsilon)


def ensemble(graph: GraphWriter, _: Any, *logits: str) -> str:
    return graph("Mean", *(graph("Softmax", each) for each in logits))


def convolution_kernel(graph: GraphWriter, layer: Any) -> str:
    """[outputs, inputs, 3]."""
    taps = graph("Reshape", graph.weight(layer.kernel), [3, -1, layer.kernel.shape[1]])
    return graph("Transpose", taps, perm=[2, 1, 0])


def token_mixer(graph: GraphWriter, layer: Any, tokens: str | Lookup | Image, _: str = "") -> Image:
    if not isinstance(tokens, Image):
        image = graph("Unsqueeze", _looked_up(graph, tokens, layer.bias.shape[0]), [1])
        image = graph("Transpose", image, perm=[0, 3, 1, 2])
        # This pool changes only the layout, to one that lasts through the layers that follow.
        tokens = Image(graph("MaxPool", image, kernel_shape=[1, 1]))
    kernel = graph("Unsqueeze", convolution_kernel(graph, layer), [2])
    reach = {"pads": [0, layer.distance] * 2, "dilations": [1, layer.distance]}
    update = graph("Conv", tokens.tensor, kernel, graph.weight(layer.bias), **reach)
    return Image(graph("Add", tokens.tensor, graph("Relu", update)))


def sentence_summary(graph: GraphWriter, _: Any, tokens: Any, sizes: str) -> str:
    if isinstance(tokens, Image):
        tokens = graph("Squeeze", graph("Transpose", tokens.tensor, perm=[0, 2, 3, 1]), [1])
    tokens = _looked_up(graph, tokens)
    mean = scaled_sums(graph, graph("Relu", tokens), sizes)
    return graph("Concat", edge_tokens(graph, tokens, sizes), mean, axis=2)


def edge_tokens(graph: GraphWriter, tokens: str, sizes: str) -> str:
    starts, ends = (graph("Unsqueeze", edge, [1]) for edge in sentence_edges(graph, sizes))
    last = graph("Sub", ends, 1)
    second = graph("Min", graph("Add", starts, 1), last)
    places = [starts, second, graph("Max", graph("Sub", last, 2), starts), last]
    final = graph("Sub", graph.length(tokens), 1)
    places_in_range = graph("Clip", graph("Concat", *places, axis=1), 0, final)
    return graph("Reshape", graph("Gather", tokens, places_in_range, axis=1), [0, 0, -1])


def scaled_sums(graph: GraphWriter, tokens: str, sizes: str) -> str:
    """Every sentence has a token, since a separator closes it."""
    _, ends = sentence_edges(graph, sizes)
    totals = graph("Gather", graph("CumSum", tokens, 1), graph("Sub", ends, 1), axis=1)
    sums = graph.cast(graph("Sub", totals, _shifted(graph, totals, 1)))
    return graph("Div", sums, graph("Unsqueeze", graph("Add", graph.cast(sizes), 4.0), [2]))


def sentence_mixer(graph: GraphWriter, layer: Any, rows: str, _: str) -> str:
    seen = with_neighbours(graph, _normalized(graph, layer, rows), layer.distance)
    value, gate = (
        graph("Add", graph("MatMul", seen, kernel), bias)
        for kernel, bias in value_and_gate(graph, layer)
    )
    return add_gated(graph, layer, rows, value, gate)


def value_and_gate(graph: GraphWriter, layer: Any) -> list[tuple[str, str]]:
    """The kernel and bias of each. To split the weights once is cheaper than to split results."""
    kernels, biases = (
        graph.several(2, "Split", graph.weight(weight), axis=-1, num_outputs=2)
        for weight in (layer.kernel, layer.bias)
    )
    return list(zip(kernels, biases, strict=True))


def add_gated(graph: GraphWriter, layer: Any, rows: str, value: str, gate: str) -> str:
    update = graph("Mul", value, graph("Relu", gate))
    return graph("Add", rows, graph("MatMul", update, graph.weight(layer.back)))


def with_neighbours(graph: GraphWriter, rows: str, distance: int, padding: Any = "") -> str:
    padded = graph.pad(rows, 1, distance, distance, padding)
    places = graph("Add", _sentences(graph), distance * np.arange(3))
    return graph("Reshape", graph("Gather", padded, places, axis=1), [0, 0, -1])


def surroundings(graph: GraphWriter, layer: Any, rows: str, sizes: str) -> str:
    features = graph("Relu", dense(graph, layer, _normalized(graph, layer, rows)))
    tokens = graph("Unsqueeze", graph.cast(sizes), [2])
    sums = either_side(graph, graph("Mul", features, tokens), wide.REACHES)
    padding = wide.PADDING_WEIGHT * np.outer([-1.0, 1.0], wide.REACHES).reshape(-1, 1)
    means = graph("Div", sums, graph("Add", either_side(graph, tokens, wide.REACHES), padding))
    update = graph("MatMul", graph("Reshape", means, [0, 0, -1]), graph.weight(layer.back))
    return graph("Add", rows, update)


def nearby_turns(graph: GraphWriter, _: Any, evidence: str) -> str:
    turns = graph.slice(evidence, 2, 1)
    starts = graph("Relu", turns)
    counts = graph("Abs", graph("Squeeze", either_side(graph, starts, wide.TURN_REACHES), [3]))
    own = graph("Mul", starts, np.repeat([0.0, 1.0], len(wide.TURN_REACHES)))
    freedom = graph("Sub", graph("Mul", graph("Exp", graph("Sub", own, counts)), 2.0), 1.0)
    return graph("Mul", freedom, graph.cast(graph("GreaterOrEqual", turns, 0.0)))


def same_voice(graph: GraphWriter, _: Any, rows: str) -> str:
    bias, vectors = graph.slice(rows, 2, 0, 1), graph.slice(rows, 2, 1)
    logits = []
    for distance in voices.COMPARED_DISTANCES:
        products = graph(
            "ReduceSum", graph("Mul", vectors, _shifted(graph, vectors, distance)), [2]
        )
        terms = [graph("Div", products, float(voices.SCALE)), bias, _shifted(graph, bias, distance)]
        logits.append(reduce(partial(graph, "Add"), terms))
    return graph("Sigmoid", graph("Concat", *logits, axis=2))


def _looked_up(graph: GraphWriter, tokens: str | Lookup, width: int | None = None) -> str:
    if isinstance(tokens, Lookup):
        return graph("Gather", graph.once(tokens.table, "float32", (None, width)), tokens.ids)
    return tokens


def _normalized(graph: GraphWriter, layer: Any, rows: str) -> str:
    return graph("RMSNormalization", rows, np.ones(layer.back.shape[1]), epsilon=EPSILON)


def _shifted(graph: GraphWriter, rows: str, distance: int) -> str:
    """Each row is the one so far before it, or zeros."""
    return graph.slice(graph.pad(rows, 1, distance, 0), 1, 0, -distance)


def _sentences(graph: GraphWriter) -> str:
    return graph("Unsqueeze", graph.places("sizes"), [1])


def either_side(graph: GraphWriter, values: str, reaches: tuple[int, ...]) -> str:
    """[1, sentences, 2 * reaches, width]: the sums before each gap, negated, then those after."""
    totals, here = graph("CumSum", graph.pad(values, 1, 1, 0), 1), _sentences(graph)
    edges = graph("Add", here, np.outer([-1, 1], reaches).ravel())
    there = graph("Gather", totals, graph("Clip", edges, 0, graph.length("sizes")), axis=1)
    return graph("Sub", there, graph("Gather", totals, here, axis=1))
