"""The non-hierarchical RNN, a rival in Meng, Mou and Jin (2017)."""

import keras
from keras import layers, ops
from pydantic import Field

from storyseam.keras_models.base import WORD_RNN, DataShape, ModelSettings, transcript_inputs
from storyseam.keras_models.buckets import LONGEST
from storyseam.keras_models.layers.gaps import change_probabilities, final_lstm_states
from storyseam.keras_models.layers.passages import Passages


class Settings(ModelSettings):
    """On each side of a gap, one LSTM reads all the words toward it.

    Nothing can be shared between gaps, so each word is read 2 * (context + 1) times.
    """

    tasks = ("speakers",)
    text = "words"
    target = "gaps"

    name: str = "flat_rnn"
    units: int = Field(200, ge=1, le=4096, description="Width of the embedding and every layer.")
    context: int = Field(
        8, ge=0, le=32, description="Sentences on each side, beyond the one next to the gap."
    )
    dropout: float = Field(
        0.1, ge=0, lt=1, description="Dropout of word vectors and the softmax's input."
    )

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs(longest=shape.bucketed)
        ids, sizes = inputs["ids"], inputs["sizes"]
        embedding = layers.Embedding(shape.vocabulary, self.units, name="embedding")
        features, reach = [], self.context + 1
        longest = ops.tile(inputs[LONGEST], (1, reach)) if shape.bucketed else None
        for side in ("before", "after"):
            passage_ids, passage_sizes = Passages(reach, side, shape.bucketed)(ids, sizes)
            words = layers.Dropout(self.dropout)(embedding(passage_ids))
            name = f"{WORD_RNN}_{side}"
            features.append(final_lstm_states(words, passage_sizes, longest, self.units, name))
        return keras.Model(inputs, change_probabilities(features, self.dropout), name=self.name)
