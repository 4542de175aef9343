"""The hierarchical RNN for speaker changes of Meng, Mou and Jin (2017)."""

import keras
from keras import layers
from pydantic import Field

from storyseam.keras_models.base import WORD_RNN, DataShape, ModelSettings, transcript_inputs
from storyseam.keras_models.buckets import LONGEST
from storyseam.keras_models.layers.gaps import change_probabilities, final_lstm_states, previous
from storyseam.keras_models.layers.windows import Attention, GapContext


class Settings(ModelSettings):
    """An LSTM encodes each sentence once, and two more read the sentences toward each gap.

    Attention reads the outputs of those two, not the sentence vectors: the paper's equations 8 to
    10 use the same symbol for what it calls the "LSTM's output of the critical sentences".
    """

    tasks = ("speakers",)
    text = "words"
    target = "gaps"

    name: str = "context_rnn"
    units: int = Field(200, ge=1, le=4096, description="Width of the embedding and every layer.")
    context: int = Field(
        8,
        ge=0,
        le=32,
        description="Sentences on each side, beyond the one next to the gap. With 0, the softmax"
        " reads the two sentence vectors themselves: no context LSTM and no attention.",
    )
    attention: Attention = Field(
        "static", description="Each side attends to the other once, at every step, or never."
    )
    dropout: float = Field(
        0.1, ge=0, lt=1, description="Dropout of word and sentence vectors and the softmax's input."
    )

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs(longest=shape.bucketed)
        ids, sizes = inputs["ids"], inputs["sizes"]
        words = layers.Embedding(shape.vocabulary, self.units, name="embedding")(ids)
        words = layers.Dropout(self.dropout)(words)
        sentences = final_lstm_states(words, sizes, inputs.get(LONGEST), self.units, WORD_RNN)
        if self.context:
            context = GapContext(self.units, self.context + 1, self.attention, name="context")
            features = [context(layers.Dropout(self.dropout)(sentences), inputs["lengths"])]
        else:
            features = [previous(sentences), sentences]
        return keras.Model(inputs, change_probabilities(features, self.dropout), name=self.name)
