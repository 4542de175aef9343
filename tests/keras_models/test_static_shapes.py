"""The path for XLA gives what the path that follows the data does.

tests/pipeline/test_training.py compiles it. `make gpu-bench` runs the benchmark's other models.
"""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
import tensorflow as tf

from storyseam.keras_models.base import BucketedShape
from storyseam.keras_models.buckets import LONGEST, Bucket, bucket_of
from storyseam.keras_models.layers.packed import PackedTimeDistributed
from tests.keras_models import toys
from tests.keras_models.test_hierarchical_rnn import CountingRNN
from tests.shared_data import REPOSITORY


def padded(batch):
    tokens, sentences, longest = bucket_of(batch["sizes"])

    def widened(values, width):
        return np.pad(values, [(0, 0), (0, width - values.shape[1]), (0, 0)][: values.ndim])

    return batch | {
        "ids": widened(batch["ids"], tokens),
        "sizes": widened(batch["sizes"], sentences),
        "evidence": widened(batch["evidence"], sentences),
        LONGEST: np.zeros((len(batch["ids"]), longest), np.int32),
    }


def scores_and_gradients(model, inputs):
    with tf.GradientTape() as tape:
        scores = model(inputs)
        scores = tf.where(tf.sequence_mask(inputs["lengths"], scores.shape[1]), scores[..., 1], 0)
    return scores, [*map(tf.convert_to_tensor, tape.gradient(scores, model.trainable_weights))]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("hierarchical_rnn", {}),
        ("hierarchical_rnn", {"word_layer": "lstm", "pooling": "attention"}),
        ("context_rnn", {"context": 2}),
        ("flat_rnn", {"context": 1}),
    ],
)
def test_both_paths_give_the_same_scores_and_gradients(name, settings):
    dynamic = toys.scramble(toys.build(name, units=3, **settings))
    static = toys.build(name, shape=BucketedShape, units=3, **settings)
    static.set_weights(dynamic.get_weights())
    batch = toys.batch(toys.OTHER, [], toys.TRANSCRIPT)
    expected, expected_gradients = scores_and_gradients(dynamic, batch)
    scores, gradients = scores_and_gradients(static, padded(batch))
    np.testing.assert_allclose(scores[:, : expected.shape[1]], expected, atol=1e-5)
    for gradient, expected_gradient in zip(gradients, expected_gradients, strict=True):
        np.testing.assert_allclose(gradient, expected_gradient, atol=1e-4)


@pytest.mark.parametrize(
    "sizes",
    [
        [1] * 16,
        [2] * 12,
        [3] * 8,
        [5] * 19 + [1],
        [9] * 7 + [1],
        [32],
        [17, 15, 0, 0],
        [0],
        [65, 3],
    ],
    ids=str,
)
def test_the_stages_have_a_row_for_each_sentence_however_full_the_bucket(sizes):
    inputs = padded(toys.batch([[1] * size for size in sizes]))
    vectors = np.random.default_rng(0).normal(size=(*inputs["ids"].shape, 1)).astype("float32")
    layer = PackedTimeDistributed(CountingRNN(2, return_sequences=True, return_state=True))
    outputs = layer(vectors, inputs["sizes"], inputs[LONGEST])[0]
    for start, size in zip(np.cumsum([0, *sizes]), filter(None, sizes), strict=False):
        expected = toys.rnn(vectors[0, start : start + size], *layer.get_weights())
        np.testing.assert_allclose(outputs[start : start + size], expected, atol=1e-5)


def test_buckets_are_few_and_fit_closely():
    buckets = {size: bucket_of(np.full((1, size), 1)) for size in range(8, 1025)}
    assert len(set(buckets.values())) == 15
    assert all(size <= each.tokens == each.sentences < 1.5 * size for size, each in buckets.items())
    assert bucket_of(np.array([[33, 16], [0, 0]])) == Bucket(tokens=64, sentences=8, longest=64)


def test_the_benchmark_trains_saved_batches_on_jax_without_tensorflow(tmp_path):
    program = """if True:
        import runpy, sys
        main, path = runpy.run_path("benchmarks/gpu.py")["main"], sys.argv[1]
        for flags in (
            f"--save={path} --steps=1 --batch-size=2 --sentences=4",
            f"--batches={path} --units=2 --model=hierarchical_rnn",
        ):
            main(flags.split(), standalone_mode=False)
        assert "tensorflow" not in sys.modules
    """
    jax = {"KERAS_BACKEND": "jax", "JAX_PLATFORMS": "cpu", "JAX_DISABLE_MOST_OPTIMIZATIONS": "1"}
    command = [sys.executable, "-c", program, tmp_path / "batches.npz"]
    run = subprocess.run(
        command, cwd=REPOSITORY, env=os.environ | jax, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    rows = re.findall(r"^hierarchical_rnn +(\w+) .* s +(\S+) to (\S+)$", run.stdout, re.M)
    losses = {path: (float(first), float(last)) for path, first, last in rows}
    assert losses["static"][1] < losses["static"][0]
    assert losses["stock"] == pytest.approx(losses["static"], abs=2e-4)
