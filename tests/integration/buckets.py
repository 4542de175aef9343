"""Inputs, outputs and a run's root on S3, as MinIO serves it. `make integration` runs this."""

import json
import os

import pytest
from click.testing import CliRunner

import storyseam
from storyseam import storage
from storyseam.cli import main
from storyseam.serving.server.launch import running_server
from tests.batch.archives import EXAMPLES, batch, results
from tests.pipeline.runs import DATA, mlflow_of, run

pytestmark = pytest.mark.usefixtures("s3")
CAPTIONS = EXAMPLES / "programme.vtt"


def results_at(url, copy):
    storage.copy_tree(url, str(copy))
    return [record | {"source": record["source"].rpartition("/")[2]} for record in results(copy)]


def test_batch_gives_the_local_results_and_follows_a_move(tmp_path):
    storage.copy_tree(str(EXAMPLES / "corpus"), archive := str(tmp_path / "archive"))
    storage.copy(str(CAPTIONS), f"{archive}/programme.vtt")
    storage.copy_tree(archive, "s3://news/archive")
    batch(archive, "-o", tmp_path / "local")
    local = results_at(str(tmp_path / "local"), tmp_path / "first")

    done = batch("s3://news/archive/**/*.*", "-o", "s3://news/segmented", "--table=stories")
    assert "Results: 11. Rejects: 0." in done.stdout, done.output
    assert results_at("s3://news/segmented", tmp_path / "second") == local
    assert storage.read_bytes("s3://news/segmented/rejects.jsonl") == b""

    storage.move("s3://news/archive", "s3://news/moved")
    assert "11 done before" in batch("s3://news/moved", "-o", "s3://news/segmented").stdout
    assert results_at("s3://news/segmented", tmp_path / "third") == local
    (table,) = storage.match("s3://news/segmented/stories")
    assert all("/moved/" in json.loads(row)["source"] for row in storage.read_lines(table))


def test_beams_options_name_the_server_and_the_keys(monkeypatch):
    flags = []
    for name in ("endpoint_url", "access_key_id", "secret_access_key"):
        flags.append(f"--s3_{name}={os.environ[f'AWS_{name.upper()}']}")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-the-one")
    done = batch(CAPTIONS, "-o", "s3://news/by-flags", "--format=parquet", *flags)
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize(
    "arguments", [(CAPTIONS, "-o", "s3://absent/x"), ("s3://absent/x", "-o", "s3://news/x")]
)
def test_a_missing_bucket_gets_one_message(arguments):
    done = batch(*arguments)
    assert (done.exit_code, len(done.stderr.splitlines())) == (2, 1)
    assert "there is no bucket absent" in done.stderr


def test_read_takes_an_object():
    storage.copy(str(CAPTIONS), "s3://news/one/programme.vtt")
    assert storyseam.read("s3://news/one/programme.vtt") == storyseam.read(CAPTIONS)


def test_run_gives_the_local_model_which_is_served_and_rolled_back(
    local_run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    storage.copy_tree(str(EXAMPLES / "corpus"), "s3://news/corpus")
    data = {split: [f"s3://news/corpus/{split}.jsonl"] for split in DATA}
    root = "s3://news/root"
    with pytest.raises(storyseam.StoryseamError, match="there is no bucket absent"):
        run("s3://absent/root", data=data)

    report = run(root, data=data)
    assert (report["version"], report["scores"]) == (1, local_run["scores"])
    assert all(stage["reused"] for stage in run(root, data=data)["stages"])

    transcript = storyseam.read(CAPTIONS)
    local = storyseam.load(f"{local_run['config']['root']}/serving").segment(transcript)
    assert storyseam.load(f"{root}/serving").segment(transcript) == local
    with running_server(f"{root}/serving") as server, storyseam.connect(server.grpc) as served:
        assert served.segment(transcript).stories == local.stories

    second = run(root, data=data, training__epochs=5, gate__tolerance=1)
    assert second["version"] == 2
    assert CliRunner().invoke(main, ["models", "rollback", root]).exit_code == 0
    assert storage.children(f"{root}/serving/stories") == ["1"]
    assert "rolled back" in run(root, data=data, training__epochs=5)["outcome"]
    assert not any(tmp_path.iterdir())

    promoted = CliRunner().invoke(main, ["models", "promote", root, "2"])
    assert "Pushed version 3" in promoted.output
    storage.copy(f"{root}/mlflow.db", "mlflow.db")
    runs = mlflow_of(tmp_path).search_runs(["1"])
    assert [each.info.status for each in runs] == ["FINISHED"] * 4
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    registered = storyseam.load("models:/hierarchical_rnn-stories@served").segment(transcript)
    assert registered.stories == storyseam.load(f"{root}/serving").segment(transcript).stories
