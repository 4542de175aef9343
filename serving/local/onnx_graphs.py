"""A model's ONNX graphs in ONNX Runtime."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.bundled.runtime import Graph

Arrays = dict[str, NDArray]

#: Work on tokens takes far more memory than work on sentences, so it is done in blocks.
_BLOCK_TOKENS = 16_000
#: The tokens on either side of a sentence that its row can depend on.
_MEASURES_REACH, _WORDING_REACH = 1024, 64


class OnnxGraphs:
    """Their files hold no weights. Those come from the files that Keras loads too."""

    def __init__(self, folder: Path, weights: Arrays) -> None:
        named = {bundled.graph_name(key): value for key, value in weights.items()}
        tables = Graph((folder / bundled.TABLES_GRAPH).read_bytes(), named, optimize=False)
        self._tables = tables({})
        del tables  # With its copy of the weights.
        self._wording, self._network = (
            Graph((folder / name).read_bytes(), named | self._tables)
            for name in (bundled.WORDING_GRAPH, bundled.GRAPH)
        )
        # A model that is always given another's measures need not load its own.
        packed = {name: value for name, value in named.items() if "_vectors" in name}
        measures = folder / bundled.MEASURES_GRAPH
        self._measures = cache(lambda: Graph(measures.read_bytes(), packed))

    def measures(self, text: Arrays) -> Arrays:
        """Of cohesion. They are the same for all models of the same pieces."""

        def measure(block: Arrays) -> Arrays:
            ids = block["ids"][0].astype(np.int64)
            # NumPy sorts with vector instructions, which ONNX Runtime does not.
            order = np.sort(ids << 32 | np.arange(len(ids))) & 0xFFFFFFFF
            return self._measures()(block | self._tables | {bundled.BY_PIECE: order})

        return _in_blocks(measure, text, _MEASURES_REACH)

    def wording(self, text: Arrays) -> Arrays:
        return _in_blocks(lambda block: self._wording(block | self._tables), text, _WORDING_REACH)

    def __call__(self, arrays: Arrays) -> Arrays:
        """The served outputs. ``arrays`` may hold ``measures`` and ``wording`` already."""
        if "Repeats" not in arrays:
            arrays = arrays | self.measures(arrays)
        if "wording_0" not in arrays:
            arrays = arrays | self.wording(arrays)
        return self._network(arrays | self._tables)


def _in_blocks(read: Callable[[Arrays], Arrays], text: Arrays, reach: int) -> Arrays:
    """What ``read`` gives for the whole text: arrays with a row for each sentence."""
    ids, sizes = text["ids"], text["sizes"]
    if ids.size <= _BLOCK_TOKENS:
        return read(text)
    edges, blocks = np.append(0, sizes.cumsum()), -(-ids.size // _BLOCK_TOKENS)
    cuts = np.unique(edges.searchsorted(np.linspace(0, edges[-1], blocks + 1)))
    parts = []
    for start, end in pairwise(cuts):
        first = max(edges.searchsorted(edges[start] - reach, "right") - 1, 0)
        last = min(edges.searchsorted(edges[end] + reach), sizes.size)
        found = read({"ids": ids[:, edges[first] : edges[last]], "sizes": sizes[:, first:last]})
        parts.append({name: rows[:, start - first : end - first] for name, rows in found.items()})
    return {name: np.concatenate([part[name] for part in parts], axis=1) for name in parts[0]}
