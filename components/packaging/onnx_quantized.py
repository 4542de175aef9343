"""The costly layers of ``fast`` in 8 bits, for the processor's integer dot products.

Every scale is fixed on loading, so a sentence's score depends only on the text around it, and not
on the largest value in its window.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from storyseam.bundled import WEIGHT_LEVELS
from storyseam.components.packaging import onnx_layers as plain
from storyseam.components.packaging.onnx_writer import INT8, INT32, MICROSOFT, GraphWriter, Lookup

#: A normalized row has a root mean square of 1, and is clipped at this.
_LARGEST_NORMALIZED = 5.0
_ROW_ZERO = np.uint8(128)
#: Each layer adds to a token what is never negative, so most levels lie above zero.
_TOKEN_ZERO = np.uint8(72)
#: A channel's range is that of a sample of so many tokens, widened for those that it missed.
_SAMPLE_TOKENS, _HEADROOM = 1000, 1.5


class Unread(NamedTuple):
    """Tokens, and the mixers that they are to pass. The scales depend on all of those."""

    tokens: Lookup
    mixers: Sequence[Any]


def token_mixer(_: GraphWriter, layer: Any, tokens: Lookup | Unread, __: str) -> Unread:
    if isinstance(tokens, Lookup):
        return Unread(tokens, [layer])
    return Unread(tokens.tokens, [*tokens.mixers, layer])


def sentence_summary(graph: GraphWriter, summary: Any, unread: Lookup | Unread, sizes: str) -> str:
    """The tokens stay bytes from the table on. Each channel has one step, through all layers."""
    if isinstance(unread, Lookup):
        return plain.sentence_summary(graph, summary, unread, sizes)
    table, ids, _ = unread.tokens
    steps = _token_steps(graph, table, unread.mixers)
    unit, zero = (1.0, _TOKEN_ZERO), (1.0, np.uint8(0))
    table = graph("QuantizeLinear", graph("Div", table, steps), *unit)
    (width,) = unread.mixers[0].bias.shape
    tokens = graph("Gather", graph.once(table, "uint8", (None, width)), ids)
    steps = graph.once(steps, "float32", (width,))
    for layer in unread.mixers:
        column = graph("Unsqueeze", steps, [1])
        kernel = graph("Mul", plain.convolution_kernel(graph, layer), column)
        kernel, scales = _quantized(graph, kernel, [1, 2])
        bias = graph.cast(graph("Round", graph("Div", graph.weight(layer.bias), scales)), INT32)
        weights = (kernel, graph("Div", scales, steps), np.int8(0))
        reach = {"pads": [layer.distance] * 2, "dilations": [layer.distance], "channels_last": 1}
        # An output whose zero is 0 has passed a ReLU.
        update = graph(
            "QLinearConv", tokens, *unit, *weights, *zero, bias, domain=MICROSOFT, **reach
        )
        tokens = graph("QLinearAdd", tokens, *unit, update, *zero, *unit, domain=MICROSOFT)
    edges = graph("DequantizeLinear", plain.edge_tokens(graph, tokens, sizes), *unit)
    # Adding zero to an output whose zero is 0 is a ReLU too.
    positive = graph("QLinearAdd", tokens, *unit, np.uint8(0), *zero, *zero, domain=MICROSOFT)
    mean = plain.scaled_sums(graph, graph.cast(positive, INT32), sizes)
    return graph("Mul", graph("Concat", edges, mean, axis=2), graph("Tile", steps, [5]))


def sentence_mixer(graph: GraphWriter, layer: Any, rows: str, _: str) -> str:
    step = _LARGEST_NORMALIZED / 127
    ones = np.ones(layer.back.shape[1])
    normalized = graph("RMSNormalization", rows, ones, epsilon=plain.EPSILON)
    levels = graph("QuantizeLinear", normalized, step, _ROW_ZERO)
    seen = plain.with_neighbours(graph, levels, layer.distance, _ROW_ZERO)

    def product(kernel: str, bias: str) -> str:
        kernel, scales = _quantized(graph, kernel, [0])
        inputs = (seen, kernel, step, scales, _ROW_ZERO, "", bias)
        return graph("MatMulIntegerToFloat", *inputs, domain=MICROSOFT)

    value, gate = (product(*weights) for weights in plain.value_and_gate(graph, layer))
    return plain.add_gated(graph, layer, rows, value, gate)


def _quantized(graph: GraphWriter, kernel: str, axes: list[int]) -> tuple[str, str]:
    """The kernel as int8, and a scale for each output, whose weights lie along ``axes``."""
    largest = graph("Max", graph("ReduceMax", graph("Abs", kernel), axes), 1e-6)
    scales = graph("Div", largest, float(WEIGHT_LEVELS))
    levels = graph.cast(graph("Round", graph("Div", kernel, scales)), INT8)
    return levels, graph("Squeeze", scales, axes)


def _token_steps(graph: GraphWriter, table: str, mixers: Sequence[Any]) -> str:
    """[width], from what the float32 layers make of pieces that are drawn as in speech."""
    # Ids are in order of frequency, which falls about as their reciprocal.
    exponents = np.random.default_rng(0).random((1, _SAMPLE_TOKENS))
    rows = graph.cast(graph("Shape", table, end=1))
    tokens: Any = graph("Gather", table, graph.cast(graph("Pow", rows, exponents), INT32))
    lowest = graph("ReduceMin", tokens, [0, 1], keepdims=0)
    for layer in mixers:
        tokens = plain.token_mixer(graph, layer, tokens)
    highest = graph("ReduceMax", tokens.tensor, [0, 2, 3], keepdims=0)
    below, above = -int(_TOKEN_ZERO) / _HEADROOM, (255 - int(_TOKEN_ZERO)) / _HEADROOM
    return graph("Max", graph("Div", lowest, below), graph("Div", highest, above), 1e-6)
