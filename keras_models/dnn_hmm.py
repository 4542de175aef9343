"""The DNN-HMM that Tsunoo, Bell and Renals (2017) compare their model with."""

import keras
from keras import layers, ops
from pydantic import Field

from storyseam.keras_models.base import DataShape, Tensor, TopicModelSettings, transcript_inputs
from storyseam.keras_models.layers.pooling import SentencePooling
from storyseam.keras_models.layers.stream import present, rows_at, running_total


class Settings(TopicModelSettings):
    """Each word's topic, from the bag of words around it.

    A sentence gets the normalized geometric mean of its words' posteriors, so that one HMM over
    sentences decodes this model and the hierarchical RNN alike.
    """

    name: str = "dnn_hmm"
    units: int = Field(256, ge=1, le=4096, description="Width of both hidden layers.")
    context: int = Field(60, ge=2, le=10_000, description="Stems in a word's bag.")
    dropout: float = Field(0.0, ge=0, lt=1, description="Dropout of the softmax's input.")

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs()
        # A dense layer on a bag of words is the sum of their rows in its kernel.
        first = keras.initializers.RandomNormal(stddev=0.3)
        rows = layers.Embedding(shape.vocabulary, self.units, first, name="embedding")(
            inputs["ids"]
        )
        hidden = BagOfWords(self.context, name="bag")(rows, inputs["ids"])
        hidden = layers.Dense(self.units, "relu", name="hidden")(layers.ReLU()(hidden))
        pooled = layers.Dropout(self.dropout)(SentencePooling("average")(hidden, inputs["sizes"]))
        topics = layers.Dense(shape.classes, "softmax", dtype="float32", name="topics")(pooled)
        return keras.Model(inputs, topics, name=self.name)


@keras.saving.register_keras_serializable("storyseam")
class BagOfWords(layers.Layer):
    """For each token, the scaled sum of the ``context`` rows around it, plus a bias."""

    def __init__(self, context: int, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.context = context

    def build(self, rows_shape: tuple, ids_shape: tuple) -> None:
        self.bias = self.add_weight(rows_shape[-1:], "zeros", name="bias")

    def compute_output_shape(self, rows_shape: tuple, ids_shape: tuple) -> tuple:
        return rows_shape

    def call(self, rows: Tensor, ids: Tensor) -> Tensor:
        totals = running_total(rows * present(ids, self.compute_dtype))
        starts = ops.cumsum(ops.ones_like(ids), axis=1)[..., None] - 1 - self.context // 2
        sums = rows_at(totals, starts + self.context) - rows_at(totals, starts)
        return ops.cast(ops.squeeze(sums, 2) / self.context**0.5, self.compute_dtype) + self.bias

    def get_config(self) -> dict:
        return super().get_config() | {"context": self.context}
