"""From five programmes to `mlflow models serve`, through an MLflow server.

It installs the model's requirements in a new environment, so `make integration` runs it.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import urllib3
from click.testing import CliRunner

import storyseam
from storyseam.cli import main
from tests.pipeline import runs
from tests.pipeline.test_faults import mlflow_server
from tests.serving.harness import free_port
from tests.shared_data import REPOSITORY

NAME = "models:/fast-tuned-stories@served"
PROGRAMME = REPOSITORY / "examples/programme.txt"
TEXTS = [PROGRAMME.read_text(), (REPOSITORY / "examples/programme.vtt").read_text(), "Hello."]


def command(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments)])
    assert result.exit_code == 0, result.output
    return result.stdout


@contextmanager
def serving(arguments, url, **options):
    with subprocess.Popen([*map(str, arguments)], start_new_session=True, **options) as server:
        try:
            while True:
                assert server.poll() is None
                try:
                    if urllib3.request("GET", url, retries=False).status == 200:
                        break
                except urllib3.exceptions.HTTPError:
                    pass
                time.sleep(1)
            yield
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGTERM)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The approved model, from its root. The registry is a server's."""
    folder, port = tmp_path_factory.mktemp("registry"), free_port()
    five = runs.write_lines(folder / "mine/five.jsonl", runs.records()[:5])
    config = {"task": "stories", "root": str(folder / "root"), "data": {"train": five}}
    config |= {"start_from": "fast", "gate": {"approve": "manual"}, "training": {"epochs": 2}}
    (folder / "config.yaml").write_text(json.dumps(config))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        patch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
        with mlflow_server(folder, port):
            assert "waits for approval" in command("run", folder / "config.yaml")
            assert "Pushed version 1" in command("models", "promote", folder / "root", 1)
            yield storyseam.load(folder / "root/serving")


def test_the_commands_take_the_name(trained, tmp_path):
    expected = trained.segment(storyseam.read(PROGRAMME)).to_dict()
    assert expected["models"]["stories"] == "fast-tuned/1"
    assert json.loads(command("segment", PROGRAMME, "--format=json", "--model", NAME)) == expected
    assert "F1" in command("evaluate", runs.DATA["test"][0], "--model", NAME)
    command("batch", PROGRAMME, "-o", tmp_path, "--model", NAME)
    assert any("fast-tuned/1" in path.read_text() for path in tmp_path.glob("results/*"))

    port = free_port()
    arguments = [sys.executable, "-m", "storyseam", "serve", "--model", NAME]
    arguments += [f"--port={free_port()}", f"--rest_api_port={port}"]
    url = f"http://127.0.0.1:{port}"
    with serving(arguments, f"{url}/v1/models/stories"):
        assert (
            storyseam.connect(url).segment(storyseam.read(PROGRAMME)).models["stories"]
            == "fast-tuned/1"
        )


def test_mlflow_serves_and_loads_it_in_an_environment_of_its_own_requirements(trained, tmp_path):
    expected, port = [trained.segment(text).to_dict() for text in TEXTS], free_port()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["MLFLOW_ENV_ROOT"] = str(tmp_path / "environments")
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    arguments = [sys.executable, "-m", "mlflow", "models", "serve", "-m", NAME]
    arguments += ["--env-manager=uv", "--host=127.0.0.1", f"--port={port}"]

    def invoke(**body):
        return urllib3.request(
            "POST", f"http://127.0.0.1:{port}/invocations", json=body, timeout=99
        )

    with serving(arguments, f"http://127.0.0.1:{port}/ping", env=environment, cwd=tmp_path):
        assert invoke(inputs=TEXTS).json()["predictions"] == expected
        table = {"columns": ["text"], "data": [TEXTS[:1]]}
        (row,) = invoke(dataframe_split=table, params={"stories": 2}).json()["predictions"]
        assert len(row["stories"]) == 2
        refused = invoke(inputs=TEXTS, params={"sensitivity": 7.0})
        assert (refused.status, b"must be from 0 to 1" in refused.data) == (400, True)

    (python,) = (tmp_path / "environments").rglob("bin/python")
    program = f"""if True:
        import importlib.util, json, sys, mlflow.pyfunc
        assert not any(map(importlib.util.find_spec, ["storyseam", "apache_beam", "keras_hub"]))
        rows = mlflow.pyfunc.load_model("{NAME}").predict(json.load(sys.stdin))
        print(json.dumps(rows.to_dict("records")))
    """
    printed = subprocess.check_output(
        [python, "-c", program], input=json.dumps(TEXTS), text=True, env=environment, cwd=tmp_path
    )
    assert json.loads(printed) == expected
