"""The hierarchical RNN for story segmentation of Tsunoo, Bell and Renals (2017)."""

from typing import Any, Literal

import keras
from keras import layers
from pydantic import Field

from storyseam.keras_models.base import (
    WORD_RNN,
    DataShape,
    Tensor,
    TopicModelSettings,
    transcript_inputs,
)
from storyseam.keras_models.buckets import LONGEST
from storyseam.keras_models.layers.bidirectional import SharedBidirectional
from storyseam.keras_models.layers.packed import PackedTimeDistributed
from storyseam.keras_models.layers.pooling import SentencePooling


class Settings(TopicModelSettings):
    """A word RNN embeds each sentence, and an RNN over the sentences gives each one's topic."""

    name: str = "hierarchical_rnn"
    units: int = Field(256, ge=1, le=4096, description="Width of the embedding and every layer.")
    word_layer: Literal["rnn", "lstm"] = Field("rnn", description="Reads each sentence's words.")
    pooling: Literal["average", "last", "attention"] = Field(
        "average", description="Makes a sentence's vector from the word layer's outputs."
    )
    sentence_layer: Literal["bilstm", "birnn", "none"] = Field(
        "bilstm",
        description="Reads the sentences both ways with one set of weights. With none, the softmax"
        " reads each sentence's vector alone (equation 9): no sigmoid layer and no bypass.",
    )
    sigmoid_layer: bool = Field(True, description="Put a sigmoid layer before the softmax.")
    bypass: bool = Field(True, description="Pass each sentence's vector around the sentence layer.")
    dropout: float = Field(
        0.0, ge=0, lt=1, description="Dropout of the sentence vectors and the softmax's input."
    )
    initializer: Literal["quick", "uniform"] = Field(
        "quick",
        description="quick: what learns fastest. uniform: the paper's -0.1 to 0.1, biases 0.",
    )

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs(longest=shape.bucketed)
        features = self._embed_sentences(inputs, shape.vocabulary)
        if self.sentence_layer != "none":
            features = self._add_context(features, inputs["lengths"])
        topics = layers.Dense(
            shape.classes, "softmax", dtype="float32", name="topics", **self._initializers("kernel")
        )(features)
        return keras.Model(inputs, topics, name=self.name)

    def _embed_sentences(self, inputs: dict[str, Tensor], vocabulary: int) -> Tensor:
        """Equations 4 and 5."""
        ids, sizes = inputs["ids"], inputs["sizes"]
        words = layers.Embedding(
            vocabulary, self.units, name="embedding", **self._initializers("embeddings")
        )(ids)
        if self.word_layer == "lstm":
            rnn = self._lstm(return_state=True)
        else:
            rnn = self._simple_rnn(return_state=True, use_bias=False)
        history = PackedTimeDistributed(rnn, name=WORD_RNN)(words, sizes, inputs.get(LONGEST))
        pooling = SentencePooling(self.pooling, name="pooling", **self._initializers("kernel"))
        return layers.Dropout(self.dropout)(pooling(history, sizes))

    def _add_context(self, sentences: Tensor, lengths: Tensor) -> Tensor:
        """Equations 6 and 7."""
        rnn = self._lstm() if self.sentence_layer == "bilstm" else self._simple_rnn()
        features = SharedBidirectional(rnn, name="sentence_rnn")(sentences, lengths)
        if self.bypass:
            features = layers.Concatenate()([features, sentences])
        if self.sigmoid_layer:
            features = layers.Dense(
                self.units, "sigmoid", name="sigmoid", **self._initializers("kernel")
            )(features)
        return layers.Dropout(self.dropout)(features)

    def _lstm(self, **options: bool) -> layers.LSTM:
        return layers.LSTM(
            self.units,
            return_sequences=True,
            unit_forget_bias=self.initializer == "quick",
            **self._initializers("kernel", "recurrent"),
            **options,
        )

    def _simple_rnn(self, **options: bool) -> layers.SimpleRNN:
        initializers = self._initializers("kernel", "recurrent")
        return layers.SimpleRNN(self.units, return_sequences=True, **initializers, **options)

    def _initializers(self, *weights: str) -> dict[str, Any]:
        if self.initializer == "quick":
            # With a weak recurrence, the model starts as a bag of words.
            quick = {
                "embeddings": keras.initializers.RandomNormal(stddev=0.3),
                "kernel": keras.initializers.GlorotUniform(),
                "recurrent": keras.initializers.Orthogonal(gain=0.1),
            }
            return {f"{weight}_initializer": quick[weight] for weight in weights}
        return {
            f"{weight}_initializer": keras.initializers.RandomUniform(-0.1, 0.1)
            for weight in weights
        }
