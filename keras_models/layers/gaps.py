"""Small steps that the models of gaps share. Row i is the gap before sentence i."""

from keras import layers

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.packed import PackedTimeDistributed
from storyseam.keras_models.layers.pooling import SentencePooling


def final_lstm_states(
    words: Tensor, sizes: Tensor, longest: Tensor | None, units: int, name: str
) -> Tensor:
    """An LSTM's output at the last word of each sentence."""
    lstm = layers.LSTM(units, return_sequences=True, return_state=True)
    history = PackedTimeDistributed(lstm, name=name)(words, sizes, longest)
    return SentencePooling("last")(history, sizes)


def previous(sentences: Tensor) -> Tensor:
    """The vector of the sentence before each gap; zeros for the first."""
    return layers.Cropping1D((0, 1))(layers.ZeroPadding1D((1, 0))(sentences))


def change_probabilities(features: list[Tensor], dropout: float) -> Tensor:
    """A softmax over no change and change."""
    joined = layers.Dropout(dropout)(layers.Concatenate()(features))
    return layers.Dense(2, "softmax", dtype="float32", name="change")(joined)
