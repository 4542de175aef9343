"""Each model against its plain definition, one window at a time."""

import keras
import numpy as np
import pytest

from storyseam.keras_models.base import WORD_RNN
from tests.keras_models import toys

TRANSCRIPT = toys.TRANSCRIPT


def windows(context):
    """The sentences before and after each gap, in the transcript's order."""
    for gap in range(1, len(TRANSCRIPT)):
        yield TRANSCRIPT[max(gap - context - 1, 0) : gap], TRANSCRIPT[gap : gap + context + 1]


def check(model, features):
    expected = toys.classify(model, "change", features)
    np.testing.assert_allclose(toys.predict(model, TRANSCRIPT)[1:], expected, atol=1e-5)


def attend(own, other, query, key, score, requery=None, carry=None):
    def gather(asked):
        return toys.softmax(np.tanh(asked + other @ key) @ score[:, 0]) @ other

    if requery is None:
        return gather(own[-1] @ query)
    gathered = np.zeros(len(query))
    for output in own:
        gathered = gather(output @ query + gathered @ requery) + np.tanh(gathered @ carry)
    return gathered


@pytest.mark.parametrize(
    ("context", "attention"),
    [(2, "static"), (12, "static"), (2, "dynamic"), (1, "none"), (0, "none")],
)
def test_context_rnn(context, attention):
    model = toys.scramble(toys.build("context_rnn", units=3, context=context, attention=attention))
    (embedding,) = toys.weights(model, "embedding")

    def encode(sentence):
        return toys.last(toys.lstm(embedding[sentence], *toys.weights(model, WORD_RNN)))

    def describe(before, after):
        if not context:
            return np.hstack([encode(*before), encode(*after)])
        layer = model.get_layer("context")
        past = toys.lstm(map(encode, before), *layer.readers[0].get_weights())
        future = toys.lstm(map(encode, after[::-1]), *layer.readers[1].get_weights())
        parts = [past[-1], future[-1]]
        if attention != "none":
            parts.append(attend(past, future, *layer.attenders[0].get_weights()))
            parts.append(attend(future, past, *layer.attenders[1].get_weights()))
        return np.hstack(parts)

    check(model, [describe(*window) for window in windows(context)])


def test_flat_rnn():
    model = toys.scramble(toys.build("flat_rnn", units=3, context=1))
    (embedding,) = toys.weights(model, "embedding")

    def read(sentences, side, direction):
        words = embedding[[word for sentence in sentences for word in sentence][::direction]]
        return toys.last(toys.lstm(words, *toys.weights(model, f"{WORD_RNN}_{side}")))

    check(model, [[*read(a, "before", 1), *read(b, "after", -1)] for a, b in windows(1)])


def test_sentence_cnn():
    model = toys.scramble(toys.build("sentence_cnn", units=3))
    (embedding,) = toys.weights(model, "embedding")
    kernel, bias = toys.weights(model, "convolution")

    def encode(sentence):
        words = np.pad(embedding[sentence], ((1, 1), (0, 0)))
        found = [words[i : i + 3].ravel() @ kernel + bias for i in range(len(sentence))]
        return np.max([np.zeros(3), *found], axis=0)

    check(model, [[*encode(*before), *encode(*after)] for before, after in windows(0)])


def test_logistic_regression_counts_no_bigram_across_sentences():
    model = toys.scramble(toys.build("ngrams", buckets=1))

    def score(sentence, side):
        unigrams, (any_bigram,) = toys.weights(model, side)
        return unigrams[sentence].sum(axis=0) + any_bigram * len(sentence[1:])

    (bias,) = toys.weights(model, "bias")
    scores = [score(*a, "before") + score(*b, "after") + bias for a, b in windows(0)]
    expected = toys.softmax(np.array(scores))
    np.testing.assert_allclose(toys.predict(model, TRANSCRIPT)[1:], expected, atol=1e-5)


def test_bigrams_tell_word_order():
    model = toys.scramble(toys.build("ngrams", buckets=64))
    one, other = (toys.predict(model, [[1], words])[1, 1] for words in ([2, 3], [3, 2]))
    assert one != pytest.approx(other, abs=1e-5)


def test_random_guess_learns_the_rate_and_nothing_else():
    random = np.random.default_rng(0)
    changes = random.random(4000) < 0.2
    inputs = toys.batch([[1 + int(change)] for change in changes])
    model = toys.build("random_guess")
    model.compile(keras.optimizers.SGD(4.0), "sparse_categorical_crossentropy", jit_compile=False)
    for _ in range(30):
        model.train_on_batch(inputs, changes[None].astype(np.int32))

    guesses = model(inputs).numpy()[0, :, 1]
    assert np.all((guesses < 0.02) | (guesses > 0.98))
    assert guesses[changes].mean() == pytest.approx(0.2, abs=0.04)
    assert guesses[~changes].mean() == pytest.approx(0.2, abs=0.04)
