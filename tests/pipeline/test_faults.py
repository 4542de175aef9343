"""Kill a run, run two at once, and take MLflow away."""

import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
import urllib3
from mlflow import MlflowClient

from storyseam.components.artifacts import Weights
from tests.pipeline import runs
from tests.pipeline.runs import read_until, start


def test_a_waiting_run_takes_over_from_a_killed_one(root):
    changes = {"training__epochs": 7, "training__patience": 7, "gate__tolerance": 1}
    with start(root, **changes) as first:
        read_until(first, "epoch 2/7")
        first.send_signal(signal.SIGSTOP)  # It holds the lock for as long as the test needs.
        try:
            second = start(root, **changes)
            read_until(second, "Waiting for another run")
        finally:
            first.kill()
    output, _ = second.communicate()
    assert "  resuming after epoch" in output
    assert "epoch 1/7" not in output
    assert "Pushed version 2" in output
    logged = runs.mlflow_of(root).search_runs(["1"], order_by=["start_time"])
    assert [run.info.status for run in logged] == ["KILLED", "FINISHED"]
    # Nothing but the run's own lines: no framework's noise, and no traceback.
    assert not any(word in output for word in ("WARNING", "Warning", "INFO", "I0000", "Traceback"))


@contextmanager
def mlflow_server(folder, port):
    command = [
        *(sys.executable, "-m", "mlflow", "server", "--host=127.0.0.1", f"--port={port}"),
        *("--workers=1", f"--backend-store-uri=sqlite:///{folder}/server.db"),
    ]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            retries = urllib3.Retry(total=1200, backoff_factor=0.5, backoff_max=0.5)
            urllib3.request("GET", f"http://127.0.0.1:{port}/health", retries=retries)
            yield
        finally:
            server.terminate()


@pytest.mark.slow
def test_an_mlflow_outage_warns_once_and_loses_nothing(root, tmp_path, monkeypatch, capfd):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    during = runs.run(root, training__epochs=3, gate__tolerance=1)
    assert during["version"] == 2
    assert capfd.readouterr().err.count("MLflow cannot be reached") == 1

    with mlflow_server(tmp_path, port):
        runs.run(root, training__epochs=3, gate__tolerance=1)
        client = MlflowClient()
        (run,) = client.search_runs(["1"], f"tags.`storyseam.run` = '{during['run']}'")
        curve = [metric.value for metric in client.get_metric_history(run.info.run_id, "loss")]
        served = client.get_model_version_by_alias(during["registered_model"], "served")
    assert curve == [epoch["loss"] for epoch in runs.artifact(during, "train", Weights).history()]
    assert (run.info.status, served.run_id) == ("FINISHED", run.info.run_id)
    assert not list((root / "tracking").iterdir())
