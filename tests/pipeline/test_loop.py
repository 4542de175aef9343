"""One run from transcripts to a served model, with real Beam, MLflow and sockets."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from mlflow import MlflowClient

import storyseam
from storyseam.beam import Segment
from storyseam.components.artifacts import Topics, Weights
from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from storyseam.serving.local.saved_model_scorer import SavedModelScorer
from storyseam.serving.server.launch import running_server
from tests.batch.test_transform import run as run_transform
from tests.pipeline import runs
from tests.serving.stock_batcher import assert_batching_changes_nothing

PROGRAMME = storyseam.read_all(runs.SAMPLE / "test.jsonl")[0].unlabelled()


@pytest.fixture(scope="module")
def serving(report):
    return Path(report["config"]["root"], "serving")


@pytest.fixture(scope="module")
def server(serving):
    with running_server(serving) as server:
        yield server


def test_it_learns_and_pushes(report):
    history = runs.artifact(report, "train", Weights).history()
    assert history[-1]["loss"] < history[0]["loss"] / 2
    assert report["version"] == 1
    assert report["scores"]["test"]["corpus"]["transcripts"] == 2


def test_topics_have_priors_and_keywords(report):
    topics = runs.artifact(report, "topics", Topics).descriptions()
    assert len(topics) == 8
    assert sum(topic["prior"] for topic in topics) == pytest.approx(1)
    text = (runs.SAMPLE / "train.jsonl").read_text().lower()
    assert all(len(t["keywords"]) == 10 and all(k in text for k in t["keywords"]) for t in topics)


def test_lineage_names_each_artifacts_inputs(report):
    manifest = json.loads(Path(runs.artifact(report, "train") / "artifact.json").read_text())
    examples = {"type": "Examples", "key": runs.artifact(report, "examples").key}
    assert manifest["inputs"]["examples"] == examples
    assert manifest["settings"]["training"]["learning_rate"] == 0.03


def test_mlflow_has_the_whole_run(report):
    uri = f"sqlite:///{report['config']['root']}/mlflow.db"
    client = MlflowClient(uri, uri)
    run = client.get_run(report["mlflow_run"])
    assert run.info.status == "FINISHED"
    assert run.data.params["model.topics"] == "8"
    assert run.data.tags["data_fingerprint"] == report["data_fingerprint"]
    assert run.data.metrics["test.corpus.f1"] == report["scores"]["test"]["corpus"]["f1"]
    curve = [metric.value for metric in client.get_metric_history(run.info.run_id, "val_loss")]
    assert curve == [e["val_loss"] for e in runs.artifact(report, "train", Weights).history()]
    logged = {file.path for file in client.list_artifacts(run.info.run_id)}
    assert {"posteriors.png", "reliability-test.png", "topics.json", "model"} <= logged
    version = client.get_model_version_by_alias("hierarchical_rnn-stories", "served")
    assert version.run_id == run.info.run_id
    assert Path(version.source.removeprefix("file://"), "saved_model.pb").is_file()


def test_the_export_suits_the_stock_server(serving):
    assert ops_outside_stock_server(str(serving / "stories/1")) == []
    assert_batching_changes_nothing(serving / "stories/1")


def test_the_export_loads_with_no_project_code(serving):
    program = """if True:
        import json, sys
        sys.modules["storyseam"] = None
        import tensorflow as tf, tensorflow_text
        with tf.compat.v1.Session(graph=tf.Graph()) as session:
            graph = tf.compat.v1.saved_model.load(session, ["serve"], sys.argv[1])
            signature = graph.signature_def["serving_default"]
            given = {"sentences": [["The bridge is shut.", "And so it is."]], "lengths": [2]}
            feed = {signature.inputs[name].name: value for name, value in given.items()}
            print(json.dumps(session.run(signature.outputs["scores"].name, feed).tolist()))
    """
    printed = subprocess.check_output([sys.executable, "-c", program, serving / "stories/1"])
    scores = SavedModelScorer(serving / "stories/1").score(["The bridge is shut.", "And so it is."])
    assert scores.values.shape == (2, 8)  # The second is all stop words, and keeps its place.
    np.testing.assert_allclose(json.loads(printed)[0], scores.values, atol=1e-5)


def test_three_transports_give_one_result(serving, server):
    local = storyseam.load(serving).segment(PROGRAMME)
    assert local.models == {"stories": "hierarchical_rnn/1", "speakers": "fast/2"}
    assert len(local.stories) > 1
    for url in (server.grpc, server.rest):
        with storyseam.connect(url) as segmenter:
            assert segmenter.segment(PROGRAMME) == local
            assert segmenter.tasks == ("stories",)


def test_a_beam_job_scores_on_the_server(server, tmp_path):
    transform = Segment(server=server.grpc, turns=False)
    (row,), _ = run_transform([("flash", "The bridge is shut.")], transform, tmp_path)
    assert row["models"]["stories"] == "hierarchical_rnn/1"


def test_limits_hold_for_the_topic_model_too(server):
    assert len(storyseam.connect(server.rest).segment(PROGRAMME, stories=3).stories) == 3


def test_a_wrong_name_or_version_is_an_error_and_no_fallback(server):
    with pytest.raises(storyseam.ServerError, match="no model named 'storeis'"):
        storyseam.connect(server.grpc, name="storeis").segment(PROGRAMME)
    with pytest.raises(storyseam.ServerError, match="NOT_FOUND"):
        storyseam.connect(server.rest, version=7).segment(PROGRAMME)
