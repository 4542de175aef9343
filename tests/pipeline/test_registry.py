"""A registered model, through MLflow's own loader and through ``models:/`` names."""

import json
import subprocess
import sys
import sysconfig
from dataclasses import asdict
from pathlib import Path

import pytest
from click.testing import CliRunner
from mlflow.models import Model

import storyseam
from storyseam.cli import main
from storyseam.options import Options
from storyseam.serving import registry
from tests.pipeline import runs
from tests.shared_data import REPOSITORY

NAME = "models:/hierarchical_rnn-stories"
TEXT = (REPOSITORY / "examples/programme.txt").read_text()


@pytest.fixture
def store(report, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{report['config']['root']}/mlflow.db")


@pytest.fixture(scope="module")
def trained(report):
    return storyseam.load(f"{report['config']['root']}/serving")


def test_mlflow_loads_it_with_no_storyseam_installed(report, store, trained, tmp_path):
    """``make integration`` does this in an environment of the model's own requirements."""
    program = f"""if True:
        import importlib.util, sys
        sys.path.append({sysconfig.get_path("purelib")!r})
        assert not importlib.util.find_spec("storyseam")
        sys.modules["apache_beam"] = sys.modules["keras_hub"] = sys.modules["nltk"] = None
        import mlflow.pyfunc
        model = mlflow.pyfunc.load_model("{NAME}@served")
        text = sys.stdin.read()
        print(model.predict([text, "Hello."]).to_json(orient="records"))
        print(model.predict([text], {{"stories": 3, "turns": False}}).to_json(orient="records"))
    """
    command = [sys.executable, "-I", "-S", "-c", program]
    printed = subprocess.check_output(command, input=TEXT, text=True, cwd=tmp_path)
    plain, limited = map(json.loads, printed.splitlines())
    assert plain == [trained.segment(text).to_dict() for text in (TEXT, "Hello.")]
    assert limited == [trained.segment(TEXT, stories=3, turns=False).to_dict()]

    version = runs.mlflow_of(report["config"]["root"]).get_model_version(NAME[8:], "1")
    pins = Path(version.source.removeprefix("file://"), "requirements.txt").read_text().split()
    names = {pin.partition("==")[0] for pin in pins}
    assert {"tensorflow-text", "onnxruntime"} <= names
    assert not {"storyseam", "apache-beam"} & names
    parameters = Model.load(version.source.removeprefix("file://")).signature.params
    assert {each.name: each.default for each in parameters} == asdict(Options())


@pytest.mark.parametrize("choice", ["@served", "/1", "/latest"])
def test_a_registered_name_is_a_model(store, trained, choice):
    assert storyseam.load(NAME + choice).segment(TEXT) == trained.segment(TEXT)
    assert registry.pinned(NAME + choice) == f"{NAME}/1"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (f"{NAME}@champion", "champion not found"),
        (f"{NAME}/7", "not found"),
        ("models:/hierarchical_rnn@served", "<name>-<task>"),
        (NAME, "write models:/<name>@<alias>"),
    ],
)
def test_a_wrong_name_gets_one_message(store, name, message):
    result = CliRunner().invoke(main, ["segment", "-", "--model", name], input=TEXT)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr


def test_with_no_registry_it_says_so_and_makes_none(tmp_path):
    command = [sys.executable, "-m", "storyseam", "segment", "-", "--model", f"{NAME}@served"]
    ran = subprocess.run(command, input=TEXT, text=True, capture_output=True, cwd=tmp_path)
    assert "Set MLFLOW_TRACKING_URI" in ran.stderr
    assert (ran.returncode, list(tmp_path.iterdir())) == (2, [])
