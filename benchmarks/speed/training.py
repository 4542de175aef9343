"""Words a second when training the paper's story model, against the stock ``TimeDistributed``.

The stock layer's first step takes minutes. First steps are left out of every rate.
"""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from benchmarks.speed.common import Target, matrix_flops, seconds
from storyseam import storage
from storyseam.components.artifacts import Examples
from storyseam.components.data.batches import SCORES, Batches
from storyseam.components.data.passage import Passage
from storyseam.components.data.records import to_record
from storyseam.components.settings.training import Training
from storyseam.keras_models.base import DataShape
from storyseam.keras_models.hierarchical_rnn import Settings
from storyseam.keras_models.layers.bidirectional import SharedBidirectional
from storyseam.scorer import EVIDENCE_CHANNELS
from storyseam.text.tokenizer import TextPreparation

TOPICS, SENTENCES, UNITS, VOCABULARY = 150, 200, 256, 30_000
#: Programmes a step, and ``training.precision``.
TRIALS = [*((size, "float32") for size in (1, 8, 32, 128)), (128, "mixed_bfloat16")]
STEPS = 7


def programmes(count: int) -> np.ndarray:
    """Padded ids, [programmes, sentences, words], with about 12 stems in a sentence."""
    random = np.random.default_rng(0)
    sizes = random.gamma(3, 4, (count, SENTENCES, 1)).astype(int) + 1
    ids = random.integers(1, VOCABULARY, (count, SENTENCES, sizes.max()), np.int32)
    return ids * (np.arange(sizes.max()) < sizes)


def stock_rate(ids: np.ndarray) -> float:
    """The same network on one padded programme. The stock layer needs a fixed shape."""
    padded, lengths = keras.Input(ids.shape[1:], dtype="int32"), keras.Input((), dtype="int32")
    rnn = layers.SimpleRNN(UNITS, use_bias=False, return_sequences=True)
    history = layers.TimeDistributed(rnn)(layers.Embedding(VOCABULARY, UNITS)(padded))
    present = ops.expand_dims(ops.cast(padded > 0, "float32"), -1)
    vectors = ops.sum(history * present, axis=2) / ops.sum(present, axis=2)
    context = SharedBidirectional(layers.LSTM(UNITS, return_sequences=True))(vectors, lengths)
    hidden = layers.Dense(UNITS, "sigmoid")(layers.Concatenate()([context, vectors]))
    model = keras.Model([padded, lengths], layers.Dense(TOPICS, "softmax")(hidden))
    model.compile("sgd", "sparse_categorical_crossentropy", jit_compile=False)
    batch = [ids, np.array([SENTENCES])], ids[..., 0] % TOPICS
    times = [seconds(model.train_on_batch, *batch) for _ in range(STEPS + 1)]
    return np.count_nonzero(ids) / statistics.median(times[1:])


def write_examples(examples: Examples, ids: np.ndarray) -> None:
    storage.write_json(examples / "summary.json", {"classes": TOPICS})
    with tf.io.TFRecordWriter(examples / "train-0.tfrecord") as writer:
        for rows in ids:
            sizes, evidence = (rows > 0).sum(axis=1), np.zeros((SENTENCES, EVIDENCE_CHANNELS))
            labels = rows[:, 0] % TOPICS
            writer.write(to_record(Passage(rows[rows > 0], sizes, sizes, labels, labels, evidence)))


def packed_rate(examples: Examples, size: int, precision: str) -> tuple[float, float]:
    """With the pipeline's own input. Also the share of the time that is spent waiting for it."""
    keras.config.set_dtype_policy(precision)
    model = Settings(units=UNITS).build(DataShape(VOCABULARY, TOPICS))
    keras.config.set_dtype_policy("float32")
    model.compile("sgd", "categorical_crossentropy", jit_compile=False)
    dataset = Batches(
        examples, False, TextPreparation("stems", {}), Training(batch_size=size)
    ).train(0, 0)
    batches, batch, steps = iter(dataset), [], []
    train = tf.function(model.train_step, input_signature=[_plain(dataset.element_spec)])
    for _ in range(STEPS + 1):
        waited = seconds(lambda: batch.append(_plain(next(batches))))
        words = np.count_nonzero(batch[-1][0]["ids"])
        steps.append((words, waited, seconds(train, batch.pop())))
    words, waited, trained = np.sum(steps[1:], axis=0)
    return words / (waited + trained), waited / (waited + trained)


def _plain(batch: tuple) -> tuple:
    inputs, targets, weights = batch
    return inputs, targets[SCORES], weights[SCORES]


def flops_a_word(ids: np.ndarray) -> float:
    """Of the matrix products, forward and twice that backward."""
    word = 2 * UNITS**2
    sentence = 2 * 8 * UNITS**2 + 3 * UNITS**2 + UNITS * TOPICS
    return 6 * (word + sentence * len(ids) * SENTENCES / np.count_nonzero(ids))


def run(data: Path) -> Iterator[Target]:
    ids, rates = programmes(2 * max(TRIALS)[0]), []
    print("\ntraining: programmes a step, words a second, waiting for input, of the matrix rate")
    with TemporaryDirectory() as folder:
        write_examples(Examples(folder), ids)
        for size, precision in TRIALS:
            rate, waiting = packed_rate(Examples(folder), size, precision)
            rates.append((rate, waiting))
            share = rate * flops_a_word(ids) / matrix_flops()
            figures = f"{size:>3}{rate:>10,.0f}{waiting:>7.1%}{share:>6.0%}"
            print(f"  packed {figures}  {precision}", flush=True)
    stock = stock_rate(programmes(1))
    print(f"  stock    1{stock:>10,.0f}")
    best, waiting = max(rates)
    yield Target("training at one programme a step, over the stock layer", rates[0][0] / stock, 10)
    yield Target("training at its best batch and precision, over the stock layer", best / stock, 50)
    yield Target("per cent of that time spent waiting for input", 100 * waiting, most=10)
