import json
import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf
from mlflow import MlflowClient

import storyseam
from storyseam.components.artifacts import Examples, Vocabulary, Weights
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.components.settings.training import Training
from storyseam.components.train import train
from storyseam.components.training.checkpoints import Checkpoints
from storyseam.components.training.optimizers import make_optimizer
from storyseam.formats.corpus import to_record
from storyseam.keras_models import hierarchical_rnn
from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from tests.keras_models import toys
from tests.pipeline import runs

MODEL = hierarchical_rnn.Settings(topics=8, units=8)


def trained(report, folder, on_epoch=lambda _: None, **settings):
    output = Weights(str(folder))
    examples = runs.artifact(report, "examples", Examples)
    words = runs.artifact(report, "vocabulary", Vocabulary)
    training = Training(**{"epochs": 3, "batch_size": 8, "learning_rate": 0.03} | settings)
    train(output, examples, words, None, MODEL, training, 0, on_epoch)
    return output


@pytest.mark.slow
def test_interrupted_training_ends_with_the_same_weights(report, tmp_path):
    def interrupt(figures):
        if figures["epoch"] == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(report, tmp_path / "a", interrupt)
    epochs = []
    resumed, whole = trained(report, tmp_path / "a", epochs.append), trained(report, tmp_path / "b")
    assert [figures["epoch"] for figures in epochs] == [3]
    assert resumed.history()[-1] == pytest.approx(whole.history()[-1], rel=1e-4)
    for key, values in StoredModel(whole.uri).weights().items():
        np.testing.assert_allclose(StoredModel(resumed.uri).weights()[key], values, atol=1e-4)


@pytest.mark.slow
def test_mixed_precision_learns_and_leaves_float32_weights(report, tmp_path):
    output = trained(report, tmp_path, precision="mixed_float16", word_rnn_clip=0.5)
    assert output.history()[-1]["loss"] < output.history()[0]["loss"]
    assert {str(w.dtype) for w in StoredModel(output.uri).weights().values()} == {"float32"}
    assert keras.config.dtype_policy().name == "float32"


@pytest.mark.slow
def test_static_shapes_learn_the_same_weights(report, tmp_path):
    recipe = {"epochs": 1, "optimizer": "sgd", "batch_size": 32}
    usual = trained(report, tmp_path / "usual", **recipe)
    static = trained(report, tmp_path / "static", static_shapes=True, **recipe)
    assert static.history()[-1] == pytest.approx(usual.history()[-1], rel=1e-4)
    assert StoredModel(static.uri).description() == StoredModel(usual.uri).description()
    weights = StoredModel(static.uri).weights()
    for key, values in StoredModel(usual.uri).weights().items():
        np.testing.assert_allclose(weights[key], values, atol=1e-5)


@pytest.mark.slow
def test_several_devices_learn_what_one_does_from_batches_that_they_do_not_divide(report, tmp_path):
    program = """if True:
        import json, sys
        from storyseam.serving.tensorflow_import import import_tensorflow
        tf = import_tensorflow()
        thirds = [tf.config.LogicalDeviceConfiguration()] * 3
        tf.config.set_visible_devices([], "GPU")
        (cpu,) = tf.config.list_physical_devices("CPU")
        tf.config.set_logical_device_configuration(cpu, thirds)
        from tests.pipeline.test_training import trained
        trained(json.loads(sys.argv[1]), sys.argv[2])
    """
    # Fewer records than devices, which leaves one without a share.
    assert runs.artifact(report, "examples", Examples).summary()["validation"] == 2
    command = [sys.executable, "-c", program, json.dumps(report), tmp_path / "several"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "devices: CPU:0, CPU:1, CPU:2" in run.stderr
    assert "Warning" not in run.stderr
    one = trained(report, tmp_path / "one").history()
    several = Weights(f"{tmp_path}/several").history()
    assert several[-1]["val_loss"] == pytest.approx(one[-1]["val_loss"], rel=0.1)
    assert several[-1]["loss"] < several[0]["loss"]
    assert several[-1]["loss"] == pytest.approx(one[-1]["loss"], rel=0.1)


def test_the_papers_recipe_clips_the_word_rnn_alone():
    model = toys.build("hierarchical_rnn", units=4)
    recipe = Training(optimizer="sgd", learning_rate=1, schedule="halve", word_rnn_clip=0.5)
    weights = model.trainable_weights
    before = [weight.numpy() for weight in weights]
    make_optimizer(recipe, 10).apply([tf.ones(weight.shape) for weight in weights], weights)
    steps = {w.path: old - w.numpy() for w, old in zip(weights, before, strict=True)}
    word_rnn = [steps.pop(weight.path) for weight in model.get_layer("word_rnn").weights]
    assert np.sqrt(sum((step**2).sum() for step in word_rnn)) == pytest.approx(0.5)
    assert all(np.allclose(step, 1) for step in steps.values())


def test_a_rising_loss_halves_the_rate_and_then_stops_at_the_best_weights(tmp_path):
    recipe = Training(optimizer="sgd", learning_rate=1, schedule="halve", patience=2)
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False)])
    model.compile(make_optimizer(recipe, 10))
    checkpoints = Checkpoints(model, str(tmp_path), recipe, lambda _: None)
    seen = []
    for epoch, loss in enumerate([3.0, 1.0, 2.0, 1.5]):
        model.set_weights([np.full((1, 1), epoch)])
        checkpoints.on_epoch_end(epoch, {"val_loss": loss})
        seen.append((float(model.optimizer.learning_rate), model.stop_training))
    assert seen == [(1, False), (1, False), (0.5, False), (0.5, True)]
    checkpoints.restore_best()
    assert model.get_weights()[0].item() == 1


def with_cues(split, folder):
    """The sample corpus is too small to learn turns from, unless one word opens them all."""
    lines = []
    for transcript in storyseam.read_all(*runs.DATA[split]):
        record = to_record(transcript)
        for start in transcript.turn_starts():
            record["sentences"][start]["text"] = f"Well, {transcript.sentences[start].text}"
        lines.append(json.dumps(record) + "\n")
    path = folder / "corpus" / f"{split}.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(lines))
    return str(path)


@pytest.mark.slow
def test_a_sweep_of_the_speaker_model_nests_its_runs_and_serves_the_best(tmp_path):
    base = {
        "task": "speakers",
        "data": {split: with_cues(split, tmp_path) for split in ("train", "validation")},
        "model": {"name": "context_rnn", "units": 8, "context": 1},
        "examples": {"window_tokens": 128, "weights": {"corpus": 3}},
        "training": {"epochs": 3, "batch_size": 4},
        "sweep": {"training.learning_rate": [1e-7, 0.02]},
    }
    report = runs.run(tmp_path, base)
    client = MlflowClient(f"sqlite:///{tmp_path}/mlflow.db")
    children = client.search_runs(["1"], f"tags.mlflow.parentRunId = '{report['mlflow_run']}'")
    f1 = {
        c.data.params["training.learning_rate"]: c.data.metrics["validation_f1"] for c in children
    }
    assert f1["0.02"] > f1["1e-07"]
    assert report["config"]["training"]["learning_rate"] == 0.02
    assert report["scores"]["validation"]["corpus"]["f1"] == pytest.approx(f1["0.02"])
    assert runs.ran(report).count("examples") == 1
    assert ops_outside_stock_server(f"{tmp_path}/serving/speakers/1") == []
    result = storyseam.load(tmp_path / "serving").segment("Is it open? Yes, it is.")
    assert result.models == {"stories": "fast/2", "speakers": "context_rnn/1"}
