"""The bundled models as SavedModels."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from huggingface_hub import constants

import storyseam
from storyseam import bundled
from storyseam.bundled.encoder import fetch_encoder
from storyseam.cli import main
from storyseam.components.packaging.bundles import saved_model
from storyseam.components.packaging.graph_files import bundled_models, graphs_of
from storyseam.components.packaging.onnx_encoder import encoder_layer_graph
from storyseam.evaluation.tallies import evaluate
from storyseam.keras_models.layers import sentence_encoder
from storyseam.scorer import TASKS, PreparedText, evidence_of, scorer_arguments
from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from storyseam.serving.local.onnx_encoder import OnnxEncoder
from storyseam.serving.local.onnx_scorer import FastScorer, network
from storyseam.serving.local.saved_model_scorer import SavedModelScorer
from tests.pipeline import runs
from tests.serving.stock_batcher import assert_batching_changes_nothing
from tests.text.test_languages import SAYINGS

PROGRAMMES = storyseam.read_all(runs.SAMPLE / "train.jsonl")


@pytest.fixture(scope="module")
def hub():
    try:
        fetch_encoder()
    except storyseam.ModelError as error:
        pytest.skip(f"the model hub cannot be reached: {error}")


@pytest.mark.parametrize("task", TASKS)
def test_fast_is_one_model_in_onnx_and_as_a_saved_model(task):
    folder = saved_model("fast", task)
    assert ops_outside_stock_server(str(folder)) == []
    assert_batching_changes_nothing(folder)
    # Long enough that a piece's id times the length is past what float32 can count.
    long = storyseam.Transcript("long", tuple(s for each in PROGRAMMES for s in each.sentences))
    texts, saved = [sentence.text for sentence in long.sentences], SavedModelScorer(folder)
    first = scorer_arguments(PROGRAMMES[0])
    short = [(request, 1e-4) for request in (first, ([""],), (["No", "", "no no"],), (texts[:9],))]
    for request, tolerance in [((texts, evidence_of(long)), 1e-3), *short]:
        text = PreparedText(*request)
        served = saved.score(text.sentences, text.evidence(task))
        light = FastScorer().score(text, [task])[task]
        if task in bundled.QUANTIZED_TASKS:
            errors = np.abs(served.values - light.values)
            assert errors.max() < 0.2 and (len(errors) < 20 or errors.mean() < 0.012)
        else:
            np.testing.assert_allclose(served.values, light.values, atol=tolerance)
    assert saved.task == task
    hands_over = {"languages": ["en"], "other_languages": "multilingual"}
    assert (served.settings, served.version) == (light.settings | hands_over, light.version)


def test_multilingual_is_one_model_in_onnx_and_on_the_stock_server():
    folder = saved_model("multilingual", "stories")
    assert ops_outside_stock_server(str(folder)) == []
    text = PreparedText([*SAYINGS.values(), ""] * 3)
    served = SavedModelScorer(folder).score(text.sentences)
    light = FastScorer("multilingual").score(text, ["stories"])["stories"]
    np.testing.assert_allclose(served.values, light.values, atol=1e-3)
    assert served.settings == light.settings


def test_the_bundled_graphs_are_up_to_date(hub):
    """If not, run ``python -m storyseam.components.packaging.graph_files``."""
    for stored, vectors in bundled_models():
        for name, graph in graphs_of(stored, vectors).items():
            assert graph == Path(stored.folder, name).read_bytes(), stored


def test_the_encoder_reads_each_sentence_alone_in_keras_and_in_onnx(hub):
    random, encoder = np.random.default_rng(0), sentence_encoder.SentenceEncoder(3)
    sentences = [[*random.integers(2000, 9000, n), 102] for n in random.integers(0, 20, 40)]
    sentences[5] = [*range(2000, 2200), 102]  # Past what is read.
    ids, sizes = np.pad(np.concatenate(sentences), (0, 3)), [*map(len, sentences), 0]
    vectors = encoder(np.int32([ids]), np.int32([sizes])).numpy()[0]
    assert not vectors[-1].any()
    for index in (0, 17, 39):
        alone = np.int32([[101, *sentences[index]]])
        inputs = {"token_ids": alone, "segment_ids": 0 * alone, "padding_mask": 0 * alone + 1}
        expected = encoder.backbone(inputs).numpy()[0].mean(axis=0)
        np.testing.assert_allclose(vectors[index], expected, atol=1e-4)
    light = OnnxEncoder(encoder_layer_graph(), 3)(np.int32(ids), np.int32(sizes))
    assert not light[-1].any()
    errors = np.linalg.norm(light - vectors, axis=1)[:-1] / np.linalg.norm(vectors, axis=1)[:-1]
    assert errors.max() < 0.15


@pytest.mark.slow
def test_accurate_finds_stories_and_suits_the_stock_server(hub):
    scores = evaluate(storyseam.load("accurate"), PROGRAMMES)
    assert (scores["stories"]["model"], scores["speakers"]["model"]) == ("accurate/2", "fast/2")
    assert scores["stories"]["f1"] > 0.7
    folder, text = saved_model("accurate", "stories"), PreparedText.of(PROGRAMMES[0])
    served = SavedModelScorer(folder).score(text.sentences, text.evidence("stories"))
    light = FastScorer("accurate").score(text, ["stories"])["stories"]
    np.testing.assert_allclose(served.values, light.values, atol=0.05)  # Its encoder is in bytes.
    assert ops_outside_stock_server(str(folder)) == []
    assert_batching_changes_nothing(folder)


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    run = CliRunner().invoke(main, ["serve"])
    assert (run.exit_code, run.stderr.count("\n")) == (2, 1)
    assert "Set XDG_CACHE_HOME" in run.stderr


def test_an_encoder_that_cannot_be_fetched_is_one_message(tmp_path, monkeypatch):
    network.cache_clear()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(storyseam.ModelError, match="Cannot fetch sentence-transformers"):
        storyseam.load("accurate")
