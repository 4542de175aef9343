"""The models that ship with the package. docs/architecture.md describes them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from storyseam.errors import ModelError
from storyseam.scorer import Task

MODEL_FORMAT_VERSION = 1
ROOT = Path(__file__).parent
#: A network's weights or inputs, by name.
Arrays = Mapping[str, NDArray]
#: A set of word pieces with their pretrained tables, which models share.
Pieces = Literal["english", "multilingual"]
VECTOR_FOLDERS: dict[Pieces, str] = {"english": "vectors", "multilingual": "multilingual/vectors"}
VECTORS = ROOT / VECTOR_FOLDERS["english"]
MULTILINGUAL = "multilingual"
NAMES = ("fast", "accurate", MULTILINGUAL)
#: Results report it, as in ``fast/2``. It goes up when a release changes any weights here.
VERSION = 2
#: The name of the ONNX graph in a model's folder.
GRAPH = "network.onnx"
#: And that of one layer of the sentence encoder, if it has one.
ENCODER_GRAPH = "encoder-layer.onnx"
#: It runs once, on loading, and turns weights into the tables that ``GRAPH`` looks pieces up in.
TABLES_GRAPH = "tables.onnx"
#: These can run side by side, before ``GRAPH``.
MEASURES_GRAPH, WORDING_GRAPH = "measures.onnx", "wording.onnx"
#: An input of the measures: the tokens' places, sorted by piece and then by place.
BY_PIECE = "by_piece"
#: Stories stay in float32, so that a server and this process find the same ones.
QUANTIZED_TASKS = ("speakers",)
#: Without VNNI, x86 adds two products in 16 bits. With weights this small that never overflows, so
#: every processor gives the same sums.
WEIGHT_LEVELS = 63


def folder(name: str, task: Task) -> Path:
    """Only ``fast`` has turns of its own."""
    return ROOT / (name if task == "stories" else "fast") / task


def pieces_of(name: str, task: Task) -> Pieces:
    return "multilingual" if (name, task) == (MULTILINGUAL, "stories") else "english"


def vectors(pieces: Pieces) -> Path:
    return ROOT / VECTOR_FOLDERS[pieces]


def graph_name(key: str) -> str:
    """A weight's name in the ONNX graph."""
    return key.replace("/", ".")


def place_of(name: str) -> str:
    """What a graph's file holds in place of the constant of this name."""
    return f"<{name}>"


def parse_description(text: bytes, source: str) -> dict[str, Any]:
    description = json.loads(text)
    if description["format_version"] > MODEL_FORMAT_VERSION:
        raise ModelError(f"{source}: a newer storyseam stored this model. Upgrade storyseam.")
    return description


def pack_tables(tables: Arrays, levels: int = 127) -> dict[str, NDArray]:
    """Each row as int8, with its own scale. Fewer ``levels`` on either side of 0 deflate better."""
    packed = {}
    for name, table in tables.items():
        scales = (np.abs(table).max(axis=1, keepdims=True) / levels).astype(np.float32)
        packed[name] = np.rint(table / np.maximum(scales, 1e-12)).astype(np.int8)
        packed[f"{name}.scales"] = scales
    return packed


def unpack_tables(packed: Arrays) -> dict[str, NDArray]:
    """As float32, under the keys that a model's weights have."""
    names = [name for name in packed if not name.endswith(".scales")]
    return {f"{name}/0": packed[name] * packed[f"{name}.scales"] for name in names}
