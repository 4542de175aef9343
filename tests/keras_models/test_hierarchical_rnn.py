import keras
import numpy as np
import pytest

from storyseam.keras_models.base import WORD_RNN
from storyseam.keras_models.layers.packed import PackedTimeDistributed
from tests.keras_models import toys


def the_papers_equations(model, transcript, word_layer, pooling, sentence_layer, sigmoid, bypass):
    (embedding,) = toys.weights(model, "embedding")
    read = toys.lstm if word_layer == "lstm" else toys.rnn

    def embed(sentence):
        history = read(embedding[sentence], *toys.weights(model, WORD_RNN))
        if pooling == "last" or not sentence:
            return toys.last(history)
        if pooling == "average":
            return history.mean(axis=0)
        kernel, query = toys.weights(model, "pooling")
        return toys.softmax(np.tanh(history @ kernel) @ query[:, 0]) @ history

    features = sentences = np.array([embed(sentence) for sentence in transcript])
    if sentence_layer != "none":
        read = toys.lstm if sentence_layer == "bilstm" else toys.rnn
        shared = toys.weights(model, "sentence_rnn")
        parts = [read(sentences, *shared), read(sentences[::-1], *shared)[::-1]]
        features = np.hstack([*parts, sentences] if bypass else parts)
        if sigmoid:
            kernel, bias = toys.weights(model, "sigmoid")
            features = toys.sigmoid(features @ kernel + bias)
    return toys.classify(model, "topics", features)


@pytest.mark.parametrize(
    "switches",
    [
        ("rnn", "average", "bilstm", True, True),
        ("lstm", "last", "birnn", False, False),
        ("rnn", "attention", "bilstm", True, False),
        ("lstm", "attention", "bilstm", False, True),
        ("rnn", "last", "none", True, True),
    ],
)
def test_every_switch_follows_the_papers_equations(switches):
    keys = ("word_layer", "pooling", "sentence_layer", "sigmoid_layer", "bypass")
    settings = dict(zip(keys, switches, strict=True))
    model = toys.scramble(toys.build("hierarchical_rnn", classes=4, units=3, **settings))
    expected = the_papers_equations(model, toys.TRANSCRIPT, *switches)
    np.testing.assert_allclose(toys.predict(model, toys.TRANSCRIPT), expected, atol=1e-5)


def test_the_two_directions_share_one_set_of_weights():
    layer = toys.build("hierarchical_rnn", units=3).get_layer("sentence_rnn")
    assert [weight.shape for weight in layer.weights] == [(3, 12), (3, 12), (12,)]


def test_the_word_rnn_can_be_found_by_its_paths():
    model = toys.build("hierarchical_rnn", units=3)
    found = [weight.name for weight in model.weights if WORD_RNN in weight.path]
    assert found == ["kernel", "recurrent_kernel"]


def test_the_papers_initializer():
    model = toys.build(
        "hierarchical_rnn", units=32, word_layer="lstm", pooling="attention", initializer="uniform"
    )
    for weight in model.weights:
        largest = np.abs(weight.numpy()).max()
        assert largest == 0 if weight.name == "bias" else 0.06 < largest <= 0.1, weight.path


class CountingRNN(keras.layers.SimpleRNN):
    steps = 0

    def inner_loop(self, sequences, **options):
        self.steps += sequences.shape[0] * sequences.shape[1]
        return super().inner_loop(sequences, **options)


@pytest.mark.parametrize("enormous", [[], [600]])
def test_packing_computes_little_padding(enormous):
    short = np.random.default_rng(0).gamma(2, 7, 400).astype(int)
    sizes = np.array([[*short, *enormous, *[0] * 400]], np.int32)
    rnn = CountingRNN(1, return_sequences=True, return_state=True)
    PackedTimeDistributed(rnn)(np.ones((1, sizes.sum(), 1), np.float32), sizes)
    assert sizes.sum() <= rnn.steps < 1.6 * sizes.sum()
