"""The journal against a real MLflow store, with no training."""

import shutil
from pathlib import Path

import pytest
from mlflow.artifacts import download_artifacts

from storyseam import storage
from storyseam.pipelines.tracking import Tracker
from tests.pipeline.runs import mlflow_of


@pytest.fixture(scope="module")
def first_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("tracked")
    (root / "runs").mkdir()
    (root / "runs/note.txt").write_text("Noted.")
    tracker = Tracker(str(root), "news")
    tracker.start("first", "first", {}, None)
    tracker.artifact("first", f"{root}/runs/note.txt")
    tracker.end("first", "FINISHED")
    return root


@pytest.fixture
def copy(first_root, tmp_path):
    return shutil.copytree(first_root, tmp_path / "the 100% copy")


def logged(root):
    return {run.info.run_name: run for run in mlflow_of(root).search_runs(["1"])}


def waiting(root):
    return list((root / "tracking").glob("*.json"))


def test_an_event_that_mlflow_refuses_is_set_aside_and_the_rest_arrive(copy, capsys):
    (copy / "tracking/1.json").write_text("{ cut short")
    tracker = Tracker(str(copy), "news")
    tracker.start("second", "second", {}, None)
    tracker.tags("second", {"../no key": "x"})
    tracker.metrics("second", {"f1": 0.5})
    tracker.end("second", "FINISHED")
    run, said = logged(copy)["second"], capsys.readouterr().err
    assert (run.info.status, run.data.metrics, waiting(copy)) == ("FINISHED", {"f1": 0.5}, [])
    refused = list((copy / "tracking/refused").iterdir())
    assert [str(path) in said for path in refused] == [True, True]
    assert "refused the 'tags' record of second" in said
    assert "cannot be reached" not in said


@pytest.mark.parametrize("mended", [True, False])
def test_an_event_that_fails_holds_up_nothing_and_is_tried_again(copy, mended):
    shutil.rmtree(copy / "mlartifacts")
    (copy / "mlartifacts").write_text("A file, where a folder should be.")
    tracker = Tracker(str(copy), "news")
    tracker.start("second", "second", {}, None)
    tracker.artifact("second", f"{copy}/runs/note.txt")
    tracker.end("second", "FINISHED")
    assert (logged(copy)["second"].info.status, len(waiting(copy))) == ("FINISHED", 1)
    if mended:
        (copy / "mlartifacts").unlink()
    moved = copy.rename(copy.with_name("moved"))
    for _ in range(2):
        Tracker(str(moved)).client()
    assert waiting(moved) == []
    assert len(list(moved.glob("mlartifacts/*/artifacts/note.txt"))) == mended
    assert (moved / "tracking/refused").exists() != mended


def test_the_next_run_marks_a_dead_one_and_its_children_killed(copy):
    dead = Tracker(str(copy), "news")
    dead.start("dead", "dead", {}, None)
    dead.start("dead-1", "its trial", {}, "dead")
    Tracker(str(copy), "another experiment").end_dead_runs()
    statuses = {name: run.info.status for name, run in logged(copy).items()}
    assert statuses == {"first": "FINISHED", "dead": "KILLED", "its trial": "KILLED"}


@pytest.mark.parametrize("named", [False, True])
def test_a_moved_root_keeps_its_artifacts_old_and_new(first_root, copy, monkeypatch, named):
    if named:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{copy}/mlflow.db")
    before = sorted(first_root.rglob("*"))
    tracker = Tracker(str(copy), "news")
    tracker.start("second", "second", {}, None)
    tracker.artifact("second", f"{copy}/runs/note.txt")
    assert sorted(first_root.rglob("*")) == before
    for run in logged(copy).values():
        assert run.info.artifact_uri.startswith(copy.as_uri())
        note = download_artifacts(f"{run.info.artifact_uri}/note.txt")
        assert Path(note).read_text() == "Noted."


def test_a_root_in_a_bucket_keeps_its_store_there(copy, tmp_path):
    storage.copy_tree(str(copy), root := "ram://bucket/root")
    Tracker(root, "news").start("second", "second", {}, None)
    Tracker(root, "news").artifact("second", f"{root}/runs/note.txt")
    storage.copy(f"{root}/mlflow.db", f"{tmp_path}/mlflow.db")
    notes = (f"{run.info.artifact_uri}/note.txt" for run in logged(tmp_path).values())
    assert [(n.startswith(root), storage.read_bytes(n)) for n in notes] == [(True, b"Noted.")] * 2
