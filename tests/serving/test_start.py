"""Starting a server: the command's mistakes, its config file, and ``running_server``."""

import os
import socket

import pytest
from click.testing import CliRunner

from storyseam.cli import main
from storyseam.cli.commands import serve
from storyseam.errors import ModelError, ServerError
from storyseam.serving import tensorflow_import
from storyseam.serving.client.connect import UnknownModelError, connect_scorer
from storyseam.serving.local.saved_model_scorer import SavedModelScorer
from storyseam.serving.server.launch import running_server
from storyseam.serving.server.options import Options
from tests.serving.harness import eventually, model_config, push

# isort: split
from storyseam.serving.server import lifecycle


@pytest.fixture(autouse=True)
def logs_left_to_pytest(monkeypatch):
    monkeypatch.setattr(serve, "_log_to_stderr", lambda: None)


def refused(*flags):
    result = CliRunner().invoke(main, ["serve", *map(str, flags)])
    assert result.exit_code == 2, result.output
    return result.stderr


def test_mistakes_name_their_cause(tmp_path):
    config = tmp_path / "models.config"
    config.write_text("model_config_list { confg {} }")
    (tmp_path / "broken" / "3").mkdir(parents=True)
    assert "models.config: 1:21" in refused("--model_config_file", config)
    assert "Give fast, accurate" in refused("--model", "fats")
    assert "no model here" in refused("--model", tmp_path)
    assert "Version 3 in" in refused("--model_base_path", tmp_path / "broken")
    assert "excludes" in refused("--model", "fast", "--model_base_path", tmp_path)
    assert "needs --model_base_path" in refused("--model_name", "stories")
    backend = "--backend=grpc://127.0.0.1:1"
    assert "--model does not go with --backend" in refused(backend, "--model", "fast")
    assert "--port does not go with --backend" in refused(backend, "--port=8500")
    assert "cannot be 0" in refused(backend, "--rest_api_port=0")
    assert "grpc://HOST:8500" in refused("--backend", "127.0.0.1:1")
    assert "need --backend" in refused("--backend_header", "a: b")
    assert "--host is empty" in refused("--host", "")


@pytest.mark.parametrize("flag", ["--port", "--rest_api_port"])
def test_a_port_in_use_is_named(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        message = refused(
            "--model_base_path", tmp_path, "--port=0", "--rest_api_port=0", flag, port
        )
    assert f"127.0.0.1:{port}" in message
    assert f"with {flag}" in message


def test_a_task_that_the_folder_lacks_comes_from_fast(tmp_path, monkeypatch):
    for version in ("own/stories/4", "fast/stories/1", "fast/speakers/1"):
        (tmp_path / version).mkdir(parents=True)
    started = []
    monkeypatch.setattr(serve, "_bundled", lambda name, task: f"{tmp_path}/{name}/{task}")
    monkeypatch.setattr(lifecycle, "serve", lambda options, *_: started.append(options))
    flags = ["--rest_api_port=0", "--enable_model_warmup=false", "--enable_batching"]
    CliRunner().invoke(main, ["serve", "--model", str(tmp_path / "own"), *flags])
    models = {"stories": f"{tmp_path}/own/stories", "speakers": f"{tmp_path}/fast/speakers"}
    settings = {"rest_api_port": None, "enable_model_warmup": False, "bundled_fast": ("speakers",)}
    assert started == [Options(models, **settings)]


def test_the_config_file_is_read_again_and_a_bad_edit_changes_nothing(server):
    api, path = server.api, server.root / "models.config"
    original = path.read_text()

    def save(text):
        path.with_suffix(".new").write_text(text)
        path.with_suffix(".new").replace(path)

    save("model_config_list { oops")
    eventually(lambda: "oops" in server.log.read_text())
    assert api.states("stories") == {1: "AVAILABLE", 2: "AVAILABLE"}
    save(original.replace("{", "{ " + model_config("extra", server.root / "stories"), 1))
    eventually(lambda: api.states("extra") == {2: "AVAILABLE"})
    save(original)
    eventually(lambda: api.states("extra") == {})


def test_running_server_serves_only_the_folders_tasks_and_then_ends(exports, tmp_path):
    push(exports[1], tmp_path / "stories", 5)
    with running_server(tmp_path) as server:
        for url in (server.grpc, server.rest):
            assert connect_scorer(url, "stories").score(["a"]).model == "tiny/5"
        with pytest.raises(UnknownModelError):
            connect_scorer(server.rest, "speakers").score(["a"])
    with pytest.raises(ProcessLookupError):
        os.kill(server.pid, 0)


def test_a_broken_model_is_reported_with_its_reason(tmp_path):
    (tmp_path / "stories" / "1").mkdir(parents=True)
    with pytest.raises(ServerError, match="file does not exist"), running_server(tmp_path):
        pass
    with pytest.raises(ModelError, match="file does not exist"):
        SavedModelScorer(tmp_path / "stories" / "1")


def test_only_noise_is_kept_from_standard_error(capfd):
    error = "E0000 00:00:1.5   7 loader.cc:1] The disk is gone\n"
    with tensorflow_import._filtered_stderr():
        os.write(2, b"I0000 00:00:1.5   7 port.cc:153] oneDNN custom operations are on.\n")
        os.write(2, error.encode())
    assert capfd.readouterr().err == error
