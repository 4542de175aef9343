"""Words per second when training the story model: the packed word RNN against the stock layer.

    python benchmarks/word_rnn.py

The stock layer's first step takes minutes. It is timed apart, and left out of the rate.
"""

import argparse
import time

import keras
import numpy as np
from keras import layers, ops

from storyseam.keras_models.base import DataShape
from storyseam.keras_models.hierarchical_rnn import Settings
from storyseam.keras_models.layers.bidirectional import SharedBidirectional
from storyseam.scoring import EVIDENCE_CHANNELS

REQUIRED_SPEEDUP = 10
TOPICS = 150


def stock_model(sentences: int, words: int, units: int, vocabulary: int) -> keras.Model:
    """The same network on padded sentences. The stock layer needs their number to be fixed."""
    ids = keras.Input((sentences, words), dtype="int32")
    lengths = keras.Input((), dtype="int32")
    rnn = layers.SimpleRNN(units, use_bias=False, return_sequences=True)
    history = layers.TimeDistributed(rnn)(layers.Embedding(vocabulary, units)(ids))
    present = ops.expand_dims(ops.cast(ids > 0, "float32"), -1)
    vectors = ops.sum(history * present, axis=2) / ops.sum(present, axis=2)
    context = SharedBidirectional(layers.LSTM(units, return_sequences=True))(vectors, lengths)
    hidden = layers.Dense(units, "sigmoid")(layers.Concatenate()([context, vectors]))
    return keras.Model([ids, lengths], layers.Dense(TOPICS, "softmax")(hidden))


def programmes(count: int, sentences: int, vocabulary: int) -> np.ndarray:
    """Padded ids, [programmes, sentences, words], with about 12 stems in a sentence."""
    random = np.random.default_rng(0)
    sizes = random.gamma(3, 4, (count, sentences, 1)).astype(int) + 1
    ids = random.integers(1, vocabulary, (count, sentences, sizes.max()), np.int32)
    return ids * (np.arange(sizes.max()) < sizes)


def packed_inputs(ids: np.ndarray) -> dict[str, np.ndarray]:
    count, sentences, _ = ids.shape
    return {
        "ids": keras.utils.pad_sequences([row[row > 0] for row in ids], padding="post"),
        "sizes": (ids > 0).sum(axis=2, dtype=np.int32),
        "lengths": np.full(count, sentences, np.int32),
        "evidence": np.zeros((count, sentences, EVIDENCE_CHANNELS), np.float32),
    }


def measure(name: str, model: keras.Model, inputs: object, ids: np.ndarray, steps: int) -> float:
    model.compile("sgd", "sparse_categorical_crossentropy", jit_compile=False)
    labels = ids[..., 0] % TOPICS
    seconds = []
    for _ in range(steps + 1):
        began = time.perf_counter()
        model.train_on_batch(inputs, labels)
        seconds.append(time.perf_counter() - began)
    rate = np.count_nonzero(ids) / float(np.median(seconds[1:]))
    print(f"{name:<8}{len(ids):>18}{rate:>16,.0f}{seconds[0]:>16.1f}", flush=True)
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=200, help="in each programme")
    parser.add_argument("--units", type=int, default=256)
    parser.add_argument("--vocabulary", type=int, default=30_000)
    parser.add_argument("--steps", type=int, default=7, help="timed, after the first")
    options = parser.parse_args()
    shape = DataShape(options.vocabulary, TOPICS)
    one, eight = (programmes(count, options.sentences, shape.vocabulary) for count in (1, 8))

    print(f"{'layer':<8}{'programmes a step':>18}{'words a second':>16}{'first step (s)':>16}")
    settings = Settings(units=options.units)
    packed = measure("packed", settings.build(shape), packed_inputs(one), one, options.steps)
    measure("packed", settings.build(shape), packed_inputs(eight), eight, options.steps)
    model = stock_model(options.sentences, one.shape[2], options.units, shape.vocabulary)
    stock = measure("stock", model, [one, packed_inputs(one)["lengths"]], one, options.steps)

    print(f"Packed is {packed / stock:.1f} times as quick, at one programme a step.")
    if packed < REQUIRED_SPEEDUP * stock:
        raise SystemExit(f"It should be at least {REQUIRED_SPEEDUP} times as quick.")


if __name__ == "__main__":
    main()
