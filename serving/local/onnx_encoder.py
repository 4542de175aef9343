"""The pretrained sentence encoder in ONNX Runtime, with its weights rounded to bytes on loading."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from storyseam.bundled import WEIGHT_LEVELS
from storyseam.bundled.encoder import (
    MOST_PIECES,
    OPENER,
    SEPARATOR,
    WIDTH,
    fetch_encoder,
)
from storyseam.bundled.runtime import Graph
from storyseam.text.tokenizer import Ids

Read = Callable[[str], NDArray]

#: With their padding. More would waste work on padding, and leave the processor's cache.
_PIECES_A_BATCH = 320
_THREADS = 2
_PRODUCTS = {
    "heads": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "join": ["attention.output.dense"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
}
_NORMS = {"middle": "attention.output.LayerNorm", "last": "output.LayerNorm"}


class OnnxEncoder:
    """``ids`` and ``sizes`` -> [sentences, WIDTH], as the Keras layer ``SentenceEncoder`` gives."""

    def __init__(self, layer_graph: bytes, depth: int) -> None:
        with safe_open(f"{fetch_encoder()}/model.safetensors", "numpy") as stored:
            read = stored.get_tensor
            # Optimizing would fuse each sum and normalization into what takes eight times as long.
            weights = (_layer_weights(read, number) for number in range(depth))
            self._layers = [Graph(layer_graph, each, optimize=False) for each in weights]
            pieces = read("embeddings.word_embeddings.weight")
            places = read("embeddings.position_embeddings.weight")[: MOST_PIECES + 1]
            places += read("embeddings.token_type_embeddings.weight")[0]
            self._gain = read("embeddings.LayerNorm.weight")
            self._shift = read("embeddings.LayerNorm.bias")
        # The sum of two centred rows is centred, which is half of its normalization.
        pieces -= pieces.mean(axis=1, keepdims=True)
        self._pieces, self._places = pieces, places - places.mean(axis=1, keepdims=True)

    def __call__(self, ids: Ids, sizes: Ids) -> NDArray:
        starts, read = np.cumsum(sizes) - sizes, np.minimum(sizes, MOST_PIECES)
        vectors = np.zeros((len(sizes), WIDTH), np.float32)

        def encode(batch: NDArray) -> None:
            vectors[batch] = self._encode(ids, starts[batch, None], read[batch, None])

        # Threads for each call, since those that are kept would be lost in a fork.
        with ThreadPoolExecutor(_THREADS) as threads:
            list(threads.map(encode, _batches(read)))
        return vectors

    def _encode(self, ids: Ids, starts: NDArray, sizes: NDArray) -> NDArray:
        places = np.arange(sizes.max() + 1)
        pieces = np.where(places < sizes, ids.take(starts + places - 1, mode="clip"), SEPARATOR)
        pieces[:, 0] = OPENER
        rows = self._pieces[pieces] + self._places[: len(places)]
        rows /= np.sqrt(np.vecdot(rows, rows) / WIDTH + 1e-12)[..., None]
        rows = rows * self._gain + self._shift
        lengths = (sizes[:, 0] + 1).astype(np.int32)
        for layer in self._layers:
            (rows,) = layer({"rows": rows, "lengths": lengths}).values()
        shares = ((places <= sizes) / (sizes + 1)).astype(np.float32)
        return np.einsum("sp,spw->sw", shares, rows)


def _batches(sizes: Ids) -> Iterator[NDArray]:
    """The sentences that have any pieces, from the longest down."""
    left = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    while len(left):
        batch, left = np.split(left, [_PIECES_A_BATCH // (sizes[left[0]] + 1)])
        yield batch


def _layer_weights(read: Read, number: int) -> dict[str, NDArray]:
    layer, weights = f"encoder.layer.{number}", {}
    for name, parts in _PRODUCTS.items():
        kernel = np.concatenate([read(f"{layer}.{part}.weight") for part in parts])
        scales = np.abs(kernel).max(axis=1) / WEIGHT_LEVELS
        weights[f"{name}_kernel"] = np.rint(kernel / scales[:, None]).T.astype(np.int8, order="C")
        weights[f"{name}_scales"] = scales
        weights[f"{name}_bias"] = np.concatenate([read(f"{layer}.{part}.bias") for part in parts])
    for name, part in _NORMS.items():
        weights[f"{name}_gain"] = read(f"{layer}.{part}.weight")
        weights[f"{name}_shift"] = read(f"{layer}.{part}.bias")
    return weights
