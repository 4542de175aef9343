"""An export runs on a CPU wherever it was made, in memory that follows the request."""

import os
import sys

import numpy as np
import pytest

from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from storyseam.serving.protocol.signature import GROUP_BYTES
from storyseam.text.tokenizer import TextPreparation
from tests.serving.harness import tf
from tests.serving.stock_batcher import assert_batching_changes_nothing
from tests.serving.tiny_model import settings

# isort: split
from storyseam.components.export import write_saved_model
from storyseam.components.packaging.export_graph import in_groups
from storyseam.components.training.devices import distribution_strategy
from tests.keras_models import toys


def test_an_lstm_exported_beside_a_gpu_holds_no_cudnn(tmp_path, monkeypatch):
    backend = sys.modules["keras.src.backend.tensorflow.rnn"]
    monkeypatch.setattr(backend, "_is_gpu_available", lambda: True)
    model = toys.scramble(toys.build("hierarchical_rnn", units=2, word_layer="lstm"))
    words = TextPreparation("words", {"the": 2, "to": 3, "a": 4}, unknown=1)
    write_saved_model(str(tmp_path), model, words, settings(1))
    assert ops_outside_stock_server(tmp_path) == []
    assert_batching_changes_nothing(tmp_path)
    # Training still gets cuDNN, which also shows that Keras believed in the GPU.
    graph = toys.in_graph(model, model).get_concrete_function().graph
    assert "CudnnRNNV3" in {op.type for op in graph.get_operations()}


@pytest.mark.parametrize("seed", range(3))
def test_groups_are_bounded_and_every_row_returns_to_its_place(seed):
    random = np.random.default_rng(seed)
    sizes = (random.pareto(0.7, (200, 4)) * 20).clip(0, 100_000).astype(int)
    lengths, evidence = random.integers(0, 5, 200), random.random((200, 4, 2))
    sentences = [["x" * size for size in row] for row in sizes]

    def score(sentences, lengths, evidence):
        real = tf.sequence_mask(lengths, tf.shape(sentences)[1], tf.float32)[..., None]
        own = tf.cast(tf.strings.length(sentences), tf.float32)[..., None] * real
        others = tf.cast(tf.size(lengths) - 1, tf.float32)
        padded = others * tf.reduce_max(tf.reduce_sum(own, axis=1))
        return {"own": own, "evidence": evidence * real, "padded": padded + 0 * own}

    outputs = in_groups(
        score,
        tf.constant(sentences),
        tf.constant(lengths, "int32"),
        tf.constant(evidence, "float32"),
    )
    real = (np.arange(4) < lengths[:, None])[..., None]
    np.testing.assert_array_equal(outputs["own"], sizes[..., None] * real)
    np.testing.assert_allclose(outputs["evidence"], evidence * real, rtol=1e-6)
    assert GROUP_BYTES / 2 < np.max(outputs["padded"]) <= GROUP_BYTES


def test_a_gpu_that_tensorflow_cannot_use_is_reported(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tf.config, "list_logical_devices", _only_a_cpu)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    distribution_strategy()
    assert capsys.readouterr().err == "  devices: CPU:0\n"
    (tmp_path / "nvidia-smi").symlink_to(sys.executable)
    distribution_strategy()
    assert 'pip install ".[gpu]"' in capsys.readouterr().err
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    distribution_strategy()
    assert "warning" not in capsys.readouterr().err
    assert os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"


def _only_a_cpu(kind):
    return [tf.config.LogicalDevice("/device:CPU:0", kind)] if kind == "CPU" else []
