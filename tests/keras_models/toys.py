"""Toy transcripts and models, and the textbook equations in NumPy."""

import importlib

import numpy as np
import tensorflow as tf

from storyseam.keras_models.base import DataShape
from storyseam.scorer import EVIDENCE_CHANNELS

VOCABULARY = 12
#: Empty sentences at the start, middle and end, and more different lengths than there are stages.
TRANSCRIPT = [[], [3, 1, 4], [1], [], [5, 9, 2, 6, 5, 3, 5], [8, 9], [7, 9, 3, 2], [6] * 11, []]
OTHER = [[2, 7, 1, 8, 2], [8], [1, 8]]


def build(name, classes=2, shape=DataShape, **settings):
    module = importlib.import_module(f"storyseam.keras_models.{name}")
    return module.Settings(name=name, **settings).build(shape(VOCABULARY, classes))


def scramble(model):
    """Gives every weight, biases too, a value large enough that a mistake shows."""
    random = np.random.default_rng(0)
    model.set_weights([random.uniform(-0.8, 0.8, weight.shape) for weight in model.weights])
    return model


def batch(*transcripts, spare=0):
    """The model's inputs, with ``spare`` more columns of padding than they need."""
    ids = [[token for sentence in transcript for token in sentence] for transcript in transcripts]
    sizes = _padded([[len(sentence) for sentence in rows] for rows in transcripts], spare)
    return {
        "ids": _padded(ids, spare),
        "sizes": sizes,
        "lengths": np.array([len(transcript) for transcript in transcripts], np.int32),
        "evidence": np.zeros((*sizes.shape, EVIDENCE_CHANNELS), np.float32),
    }


def _padded(rows, spare):
    width = max(1, *map(len, rows)) + spare
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int32)


def predict(model, transcript):
    return model(batch(transcript)).numpy()[0]


def in_graph(model, function):
    """``function`` of the model's inputs, traced once with every size unknown."""
    specs = {name: tf.TensorSpec(x.shape, x.dtype) for name, x in model.input.items()}
    return tf.function(function, input_signature=[specs], autograph=False)


def weights(model, layer):
    return model.get_layer(layer).get_weights()


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)


def rnn(inputs, kernel, recurrent, bias=0):
    outputs = [np.zeros(len(recurrent))]
    for x in inputs:
        outputs.append(np.tanh(x @ kernel + outputs[-1] @ recurrent + bias))
    return np.array(outputs)[1:]


def lstm(inputs, kernel, recurrent, bias):
    outputs, c = [np.zeros(len(recurrent))], 0
    for x in inputs:
        i, f, g, o = np.split(x @ kernel + outputs[-1] @ recurrent + bias, 4)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        outputs.append(sigmoid(o) * np.tanh(c))
    return np.array(outputs)[1:]


def last(outputs):
    return outputs[-1] if len(outputs) else np.zeros(outputs.shape[1])


def classify(model, layer, features):
    kernel, bias = weights(model, layer)
    return softmax(np.array(features) @ kernel + bias)
