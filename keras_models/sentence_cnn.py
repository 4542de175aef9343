"""The CNN without context, a rival in Meng, Mou and Jin (2017)."""

import keras
from keras import layers
from pydantic import Field

from storyseam.keras_models.base import DataShape, ModelSettings, transcript_inputs
from storyseam.keras_models.layers.gaps import change_probabilities, previous
from storyseam.keras_models.layers.neighbours import WordTriples
from storyseam.keras_models.layers.pooling import SentencePooling


class Settings(ModelSettings):
    """A convolution of width 3, with max pooling, on the two sentences next to each gap."""

    tasks = ("speakers",)
    text = "words"
    target = "gaps"

    name: str = "sentence_cnn"
    units: int = Field(200, ge=1, le=4096, description="Width of the embedding and every layer.")
    dropout: float = Field(
        0.1, ge=0, lt=1, description="Dropout of word vectors and the softmax's input."
    )

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs()
        ids, sizes = inputs["ids"], inputs["sizes"]
        words = layers.Embedding(shape.vocabulary, self.units, name="embedding")(ids)
        triples = WordTriples()(layers.Dropout(self.dropout)(words), sizes)
        found = layers.Dense(self.units, "relu", name="convolution")(triples)
        sentences = SentencePooling("max")(found, sizes)
        features = [previous(sentences), sentences]
        return keras.Model(inputs, change_probabilities(features, self.dropout), name=self.name)
