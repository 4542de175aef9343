"""Logistic regression and the DNN, two rivals in Meng, Mou and Jin (2017)."""

from typing import Literal

import keras
from keras import layers
from pydantic import Field

from storyseam.keras_models.base import DataShape, ModelSettings, Tensor, transcript_inputs
from storyseam.keras_models.layers.gaps import change_probabilities, previous
from storyseam.keras_models.layers.neighbours import NgramEmbedding
from storyseam.keras_models.layers.pooling import SentencePooling


class Settings(ModelSettings):
    """A classifier on the counts of unigrams and bigrams in the two sentences next to each gap."""

    tasks = ("speakers",)
    text = "words"
    target = "gaps"

    name: str = "ngrams"
    classifier: Literal["logistic", "dnn"] = Field(
        "logistic", description="Logistic regression, or two ReLU layers and a softmax."
    )
    buckets: int = Field(
        2**16,
        ge=1,
        le=2**24,
        description="Bigrams are hashed into this many features. Each has 2 * units DNN weights.",
    )
    units: int = Field(200, ge=1, le=4096, description="Width of the DNN's hidden layers.")
    dropout: float = Field(0.1, ge=0, lt=1, description="Dropout of the DNN's hidden layers.")

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs()
        ids, sizes = inputs["ids"], inputs["sizes"]
        width = self.units if self.classifier == "dnn" else 2
        before, after = (
            SentencePooling("sum")(
                NgramEmbedding(shape.vocabulary, self.buckets, width, name=side)(ids, sizes), sizes
            )
            for side in ("before", "after")
        )
        # The first layer is linear in the counts; it is looked up, not multiplied out.
        first = Bias(name="bias")(layers.Add()([previous(before), after]))
        if self.classifier == "logistic":
            change = layers.Softmax(dtype="float32", name="change")(first)
        else:
            hidden = layers.Dropout(self.dropout)(layers.ReLU()(first))
            hidden = layers.Dense(self.units, "relu", name="hidden")(hidden)
            change = change_probabilities([hidden], self.dropout)
        return keras.Model(inputs, change, name=self.name)


@keras.saving.register_keras_serializable("storyseam")
class Bias(layers.Layer):
    """Adds a learned vector."""

    def build(self, input_shape: tuple) -> None:
        self.bias = self.add_weight(input_shape[-1:], "zeros", name="bias")

    def call(self, inputs: Tensor) -> Tensor:
        return keras.ops.add(inputs, self.bias)
