"""A model's ONNX graphs in ONNX Runtime."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.bundled.runtime import Graph

Arrays = dict[str, NDArray]


class OnnxGraphs:
    """Their files hold no weights. Those come from the files that Keras loads too."""

    def __init__(self, folder: Path, weights: Arrays) -> None:
        named = {bundled.graph_name(key): value for key, value in weights.items()}
        tables = Graph((folder / bundled.TABLES_GRAPH).read_bytes(), named, optimize=False)
        self._tables = tables({})
        del tables  # With its copy of the weights.
        self._network = Graph((folder / bundled.GRAPH).read_bytes(), named | self._tables)
        wording = folder / bundled.WORDING_GRAPH
        self._wording = Graph(wording.read_bytes(), named) if wording.exists() else None
        # A model that is always given another's measures need not load its own.
        packed = {name: value for name, value in named.items() if "_vectors" in name}
        measures = folder / bundled.MEASURES_GRAPH
        self._measures = cache(lambda: Graph(measures.read_bytes(), packed))

    def measures(self, text: Arrays) -> Arrays:
        """Of cohesion. They are the same for all models of the same pieces."""
        ids = text["ids"][0].astype(np.int64)
        # NumPy sorts with vector instructions, which ONNX Runtime does not.
        order = np.sort(ids << 32 | np.arange(len(ids))) & 0xFFFFFFFF
        return self._measures()(text | self._tables | {bundled.BY_PIECE: order})

    def wording(self, text: Arrays) -> Arrays:
        return self._wording(text | self._tables) if self._wording else {}

    def __call__(self, arrays: Arrays) -> Arrays:
        """The served outputs. ``arrays`` may hold ``measures`` and ``wording`` already."""
        if "Repeats" not in arrays:
            arrays = arrays | self.measures(arrays)
        if "wording_0" not in arrays:
            arrays = arrays | self.wording(arrays)
        return self._network(arrays | self._tables)
