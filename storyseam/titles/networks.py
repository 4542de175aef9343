"""Run the titler's networks. Their graphs take the weights as inputs, so they suit any titler."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from numpy.typing import NDArray

from storyseam import bundled
from storyseam.bundled import Arrays

if TYPE_CHECKING:
    from storyseam.bundled.runtime import Graph

Network = Literal["words", "runs", "terms", "phrases"]


def run(network: Network, weights: Arrays, **inputs: NDArray) -> dict[str, NDArray]:
    return _graph(network)({**weights, **inputs})


def graph_path(network: Network) -> Path:
    return bundled.ROOT / "titles" / f"{network}.onnx"


@cache
def _graph(network: Network) -> "Graph":
    """A command that makes no title need not wait for the runtime."""
    from storyseam.bundled.runtime import Graph

    return Graph(graph_path(network).read_bytes(), optimize=False)
