"""The titler's three networks. ``onnx_titler`` has their graphs, with the same names."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops
from numpy.typing import NDArray

from storyseam.titles.grammar import DISTANCES, LONGEST_RUN, NO_PHRASE, Tag
from storyseam.titles.spellings import Mark, Shape

_RUN_WIDTH = 48
_TERM_WIDTH = 32
_PHRASE_WIDTH = 48


class GrammarNetwork(keras.Model):
    """Tags each word of a stretch of text, and tells the form of each of some runs of them.

    It takes one stretch, with no batch axis. A word's vector is the sum of its own, its ending's
    and a projection of its ``pretrained`` one, so that words which training never met have one too.
    """

    def __init__(self, pretrained: NDArray, endings: NDArray, width: int) -> None:
        super().__init__()
        self._pretrained, self._endings = map(ops.convert_to_tensor, (pretrained, endings))
        self.own = layers.Embedding(len(pretrained), width, "zeros", name="own")
        self.ending = layers.Embedding(int(endings.max()) + 1, width, name="ending")
        self.projection = layers.Dense(width, name="projection")
        self.shapes = layers.Embedding(Shape.COUNT, width, name="shapes")
        self.marks = layers.Embedding(Mark.COUNT, width, name="marks")
        self.dropout = layers.Dropout(0.1)
        self.convolutions = [
            layers.Dense(width, "relu", name=f"convolution{n}") for n in range(len(DISTANCES))
        ]
        self.tags = layers.Dense(Tag.COUNT, name="tags")
        self.first = layers.Dense(_RUN_WIDTH, name="first")
        self.last = layers.Dense(_RUN_WIDTH, name="last")
        self.inside = layers.Dense(_RUN_WIDTH, kernel_initializer="zeros", name="inside")
        self.lengths = layers.Embedding(LONGEST_RUN, _RUN_WIDTH, name="lengths")
        self.forms = layers.Dense(NO_PHRASE + 1, name="forms")

    def word_vectors(self, rows: Any) -> Any:
        pretrained, endings = (ops.take(a, rows, axis=0) for a in (self._pretrained, self._endings))
        return self.own(rows) + self.ending(endings) + self.projection(pretrained)

    def call(self, inputs: dict[str, Any], training: bool = False) -> dict[str, Any]:
        state = self.dropout(self.word_vectors(inputs["rows"]), training=training)
        state += self.shapes(inputs["shapes"]) + self.marks(inputs["marks"])
        for convolution, distance in zip(self.convolutions, DISTANCES, strict=True):
            padded = ops.pad(state, [[distance, distance], [0, 0]])
            beside = [padded[: -2 * distance], state, padded[2 * distance :]]
            state += convolution(ops.concatenate(beside, axis=1))
        kept = ops.take(state, inputs["kept"], axis=0)
        inside = self.inside(kept)
        totals = ops.cumsum(inside, axis=0)
        hidden = (
            ops.take(self.first(kept) + inside - totals, inputs["firsts"], axis=0)
            + ops.take(self.last(kept) + totals, inputs["lasts"], axis=0)
            + self.lengths(inputs["lasts"] - inputs["firsts"])
        )
        return {"tags": self.tags(state), "forms": self.forms(ops.relu(hidden))}

    def compute_loss(self, x: Any, y: Any, y_pred: Any, *_: Any, **__: Any) -> Any:
        """A tag of -1 is unknown."""
        tags = ops.binary_crossentropy(y["tags"], y_pred["tags"], from_logits=True)
        forms = ops.categorical_crossentropy(y["forms"], y_pred["forms"], from_logits=True)
        return ops.mean(forms) + 2 * ops.mean(ops.where(y["tags"] < 0, 0.0, tags))

    def arrays(self) -> dict[str, NDArray]:
        vectors = ops.convert_to_numpy(self.word_vectors(ops.arange(self.own.input_dim)))
        scales = np.abs(vectors).max(axis=1, keepdims=True) / 127
        arrays = {"vectors": np.rint(vectors / scales).astype(np.int8), "vector_scales": scales}
        heads = (self.tags, self.first, self.last, self.inside, self.forms)
        arrays |= arrays_of([self.shapes, self.marks, self.lengths, *self.convolutions, *heads])
        for layer in self.convolutions:
            kernel = f"{layer.name}/kernel"
            arrays[kernel] = arrays[kernel].reshape(3, layer.units, layer.units)
        return arrays


def term_network(features: int, vectors: NDArray) -> keras.Model:
    """The log odds that a story's title has a term. ``vectors`` are the grammar's, and stay."""
    values, row = keras.Input([features]), keras.Input([], dtype="int32")
    word = layers.Embedding(*vectors.shape, weights=[vectors], trainable=False)(row)
    hidden = layers.Dense(_TERM_WIDTH, name="term_features")(values)
    hidden += layers.Dense(_TERM_WIDTH, name="term_word")(word)
    hidden = layers.Dense(_TERM_WIDTH, "relu", name="term_hidden")(ops.relu(hidden))
    return keras.Model([values, row], layers.Dense(1, name="term_output")(hidden))


def phrase_network(features: int) -> keras.Model:
    """The log odds of a phrase's merit as a title, which runs from 0 to 1."""
    values = keras.Input([features])
    hidden = layers.Dense(_PHRASE_WIDTH, "relu", name="phrase_features")(values)
    hidden = layers.Dense(_PHRASE_WIDTH // 2, "relu", name="phrase_hidden")(hidden)
    return keras.Model([values], layers.Dense(1, name="phrase_output")(hidden))


def arrays_of(some_layers: list[keras.Layer]) -> dict[str, NDArray]:
    return {
        _key(layer, weight): weight.numpy()
        for layer in some_layers
        for weight in layer.trainable_weights
    }


def assign(model: keras.Model, arrays: dict[str, NDArray]) -> None:
    for layer in model.layers:
        for weight in layer.trainable_weights:
            weight.assign(arrays[_key(layer, weight)])


def _key(layer: keras.Layer, weight: Any) -> str:
    return layer.name if isinstance(layer, layers.Embedding) else f"{layer.name}/{weight.name}"
