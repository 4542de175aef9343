"""New runs in a root that the release made, elsewhere."""

from pathlib import Path

import mlflow
from mlflow import MlflowClient

import storyseam
from tests.compatibility.release import command, read_json

#: As in ``make_stored.py``: the settings of the version that was rolled back.
UNTRAINED = ("--set=training.learning_rate=1.0e-60", "--set=decoder.threshold=0.5")


def test_it_refuses_what_was_rolled_back_and_takes_a_new_push(home, monkeypatch):
    stored = {path: path.read_bytes() for path in Path("root/runs").iterdir()}
    refused = command("run", "speakers.yaml", *UNTRAINED, status=3)
    assert "it is version 2, which was rolled back" in refused.stdout

    pushed = command(
        "run", "speakers.yaml", "--set=training.epochs=1", "--set=decoder.threshold=0.5"
    )
    assert "Pushed version 3" in pushed.stdout
    assert storyseam.load("root/serving").segment("Hello.").models["speakers"] == "ngrams/3"
    assert all(path.read_bytes() == contents for path, contents in stored.items())

    uri = f"sqlite:///{home}/root/mlflow.db"
    client = MlflowClient(uri, uri)
    served = client.get_model_version_by_alias("ngrams-speakers", "served")
    lineage = read_json("root/serving/speakers/3/assets.extra/lineage.json")
    assert served.run_id == lineage["mlflow_run"]
    assert len(client.search_runs(["1"], "status = 'FINISHED'")) == 5
    for version in client.search_model_versions():
        assert version.source.startswith((home / "root").as_uri())

    # The release's own version becomes a model that MLflow can load, once it is served again.
    command("models", "rollback", "root", "--task=speakers")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    assert (
        "python_function" in mlflow.models.get_model_info("models:/ngrams-speakers@served").flavors
    )
