"""The layers of ``cohesion.py`` in ONNX: the same values, from far less work on each token."""

from typing import Any

import numpy as np

from storyseam import bundled
from storyseam.components.packaging.onnx_writer import INT64, MICROSOFT, GraphWriter, Lookup
from storyseam.keras_models.layers import cohesion
from storyseam.keras_models.layers.cohesion import REPEAT_DISTANCES, SURROUNDINGS, WIDTHS


def sentence_edges(graph: GraphWriter, sizes: str) -> tuple[str, str]:
    """[sentences] each: the first token, and the one after the last."""
    sizes = graph("Squeeze", graph.cast(sizes, INT64), [0])
    ends = graph("CumSum", sizes, 0)
    return graph("Sub", ends, sizes), ends


def window_cosines(graph: GraphWriter, _: Any, vectors: Lookup, sizes: str) -> str:
    """Every cosine, centred or not, follows from the products of a gap's 14 windows."""
    starts, ends = sentence_edges(graph, sizes)
    previous = graph.slice(graph.pad(starts, 0, 1, 0), 0, 0, -1)
    widths = np.array([*WIDTHS, SURROUNDINGS])[:, None]
    sides = [graph("Unsqueeze", previous, [0]), graph("Sub", starts, widths)]
    sides += [graph("Unsqueeze", ends, [0]), graph("Add", starts, widths)]
    edges = graph("Clip", graph("Concat", *sides, axis=0), 0, graph("Gather", ends, -1))

    # A token in front makes row t the total before token t. Its own vector cancels out.
    index = graph("Squeeze", graph.pad(vectors.ids, 1, 1, 0), [0])
    totals = graph("CumSum", vectors._replace(ids=index), 0)
    here = graph("Gather", totals, graph("Unsqueeze", starts, [1]))
    # A window to the left has a negative sum, and a negative count of tokens.
    sums = graph("Sub", graph("Gather", totals, graph("Transpose", edges)), here)
    counts = graph.cast(graph("Sub", edges, starts))
    products = graph("FusedMatMul", sums, sums, transB=1, domain=MICROSOFT)
    # With the sentences last, each step from here on runs along whole rows.
    products = graph("Transpose", products, perm=[1, 2, 0])

    side = len(WIDTHS) + 2
    span = graph("Sub", graph("Gather", counts, -1), graph("Gather", counts, side - 1))

    def with_shared(rows: str) -> str:
        both = graph("Sub", graph("Gather", rows, -1), graph("Gather", rows, side - 1))
        return graph("Div", both, graph("Add", span, float(WIDTHS[-1])))

    # For shared = m: (a - i m)(b - j m) = ab - i (bm - j mm / 2) - j (am - i mm / 2).
    shared = with_shared(products)
    shared = graph("Sub", shared, graph("Mul", counts, graph("Mul", with_shared(shared), 0.5)))
    removed = graph("Mul", graph("Unsqueeze", counts, [1]), shared)
    centred = graph("Sub", products, removed)
    centred = graph("Sub", centred, graph("Transpose", removed, perm=[1, 0, 2]))

    left, right = np.arange(side - 1)[:, None], side + np.arange(side - 1)
    cosines = []
    for matrix in (products, centred):
        flat = graph("Reshape", matrix, [4 * side**2, -1])
        squares = graph("Gather", flat, np.arange(2 * side) * (2 * side + 1))
        norms = graph("Sqrt", graph("Add", graph("Relu", squares), 1e-2))
        scales = graph("Mul", graph("Gather", norms, left), graph("Gather", norms, right))
        cosines.append(graph("Div", graph("Gather", flat, 2 * side * left + right), scales))
    joined = graph("Reshape", graph("Concat", *cosines, axis=0), [1, 2 * (side - 1) ** 2, -1])
    return graph("Transpose", graph("Mul", joined, -3.0), perm=[0, 2, 1])


def sentence_numbers(graph: GraphWriter, ids: str, sizes: str) -> str:
    """[tokens]: the sentence of each. Padding goes to one past the last."""
    _, ends = sentence_edges(graph, sizes)
    zeros = graph("Expand", 0, graph("Add", graph.length(ids), [1]))
    ones = graph("Expand", 1, graph("Shape", ends))
    closed = graph("ScatterElements", zeros, ends, ones, reduction="add")
    return graph.slice(graph("CumSum", closed, 0), 0, 0, -1)


def repeats(graph: GraphWriter, _: Any, ids: str, vectors: Lookup, sizes: str) -> str:
    """Each sentence's weight is counted by pattern, and only then are the patterns spelt out."""
    patterns = cohesion.repeat_patterns()
    joint, farthest, none = len(patterns), REPEAT_DISTANCES[-1] + 1, len(REPEAT_DISTANCES)
    order = graph.input(bundled.BY_PIECE, "int64", (None,))
    pieces = graph("GatherElements", graph("Squeeze", graph.cast(ids, INT64), [0]), order)
    # Uses of one piece are now neighbours, whose keys differ by their distance.
    keys = graph("Add", graph("Mul", pieces, graph("Add", graph.length(ids), farthest)), order)
    steps = graph("Sub", graph.slice(keys, 0, 1), graph.slice(keys, 0, 0, -1))
    passed = np.searchsorted(REPEAT_DISTANCES, np.arange(farthest + 1))
    bands = graph("GatherElements", passed, graph("Min", steps, farthest))
    ahead, back = graph.pad(bands, 0, 0, 1, none), graph.pad(bands, 0, 1, 0, none)
    numbers = graph("Add", graph("Mul", back, none + 1), ahead)

    sentences = graph("GatherElements", sentence_numbers(graph, ids, sizes), order)
    cells = graph("Add", graph("Mul", sentences, joint), numbers)
    norms = graph("ReduceL2", graph.cast(vectors.table), [1])
    norms = graph.once(
        graph("Squeeze", graph("Mul", norms, vectors.scales), [1]), "float32", (None,)
    )
    weights = graph("GatherElements", norms, pieces)
    zeros = graph("Expand", 0.0, graph("Mul", graph("Add", graph.length(sizes), [1]), joint))
    counted = graph("ScatterElements", zeros, cells, weights, reduction="add")
    counted = graph.slice(graph("Reshape", counted, [1, -1, joint]), 1, 0, -1)

    sums = graph("MatMul", counted, patterns[:, :joint])
    crossing = graph("CumSum", graph("MatMul", counted, patterns[:, joint:]), 1, exclusive=1)
    whole = graph("Div", graph("Add", graph.slice(sums, 2, 0, 1), 1.0), 3.0)
    shares = graph("Div", graph.slice(sums, 2, 1), whole)
    return graph("Concat", graph.log1p(sums), shares, graph.log1p(graph("Relu", crossing)), axis=2)


def length(graph: GraphWriter, _: Any, sizes: str) -> str:
    usual = graph("Unsqueeze", graph("Sub", graph.log1p(graph.cast(sizes)), 2.5), [2])
    return graph("Concat", usual, graph("Abs", usual), axis=2)


def pauses_and_turns(graph: GraphWriter, _: Any, evidence: str) -> str:
    given = graph("Gather", evidence, [0, 0, 1], axis=2)
    pause = graph("Clip", graph.slice(evidence, 2, 0, 1), 0.0, 3.0)
    values = graph("Concat", pause, graph("Sqrt", pause), graph.slice(evidence, 2, 1), axis=2)
    centred = graph("Sub", graph("Mul", values, [2.0, 2.0, 4.0]), [0.6, 0.8, 1.0])
    return graph("Mul", centred, graph.cast(graph("GreaterOrEqual", given, 0.0)))
