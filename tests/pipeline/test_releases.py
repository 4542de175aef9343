"""Reuse, the gate, lineage and rollback."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import storyseam
from storyseam import storage
from storyseam.cli import main
from storyseam.components import gate
from storyseam.components.data.sources import find_sources, fingerprint
from storyseam.components.packaging import code_hash
from storyseam.components.packaging.releases import Releases
from storyseam.components.settings.data import Data
from storyseam.pipelines.tracking import Tracker
from tests.pipeline import runs


def models(*arguments):
    return CliRunner().invoke(main, ["models", *map(str, arguments)])


def command_run(root, **changes):
    config = root / "config.yaml"
    config.write_text(json.dumps(runs.tree(root, **changes)))
    return CliRunner().invoke(main, ["run", str(config)])


@pytest.fixture
def no_serving_check(monkeypatch):
    """It starts a server, which takes seconds, and has tests of its own."""
    monkeypatch.setattr(gate, "serving_faults", lambda *_, **__: [])


def test_a_second_run_does_nothing(root):
    again = runs.run(root)
    assert (runs.ran(again), again["version"]) == ([], 1)
    assert [path.name for path in (root / "serving/stories").iterdir()] == ["1"]


def test_a_new_rate_is_trained_pushed_and_rolled_back(root, no_serving_check):
    first = runs.run(root)
    second = runs.run(root, training__learning_rate=0.02, gate__tolerance=1)
    assert runs.ran(second)[:4] == ["train", "calibrate", "export", "evaluate"]
    assert second["version"] == 2
    client = runs.mlflow_of(root)

    def served_run():
        return client.get_model_version_by_alias(first["registered_model"], "served").run_id

    assert served_run() == second["mlflow_run"]
    shown = json.loads(models("show", root, "--format", "json").stdout)
    for key in ("mlflow_run", "config", "data_fingerprint", "scores"):
        assert shown[key] == second[key]

    assert "Version 1 is served" in models("rollback", root).stdout
    assert served_run() == first["mlflow_run"]
    result = storyseam.load(root / "serving").segment("Hello.")
    assert result.models["stories"] == "hierarchical_rnn/1"
    listed = [line.split()[:2] for line in models("list", root).stdout.splitlines()]
    assert listed == [["stories/1", "served"], ["stories/2", "rolled"]]
    assert "no earlier version" in models("rollback", root).stderr
    again = runs.run(root, training__learning_rate=0.02, gate__tolerance=1)
    assert again["outcome"] == "Not pushed: it is version 2, which was rolled back."

    assert "Pushed version 3" in models("promote", root, 2).stdout
    assert served_run() == second["mlflow_run"]


@pytest.mark.slow
def test_a_worse_model_is_not_pushed_but_can_be_promoted(root, no_serving_check):
    first = runs.run(root)
    result = command_run(root, training={"epochs": 1, "learning_rate": 1e-9})
    assert result.exit_code == 3
    assert "Not pushed: its validation F1 on corpus is" in result.stdout
    assert not (root / "serving/stories/2").exists()
    client, name = runs.mlflow_of(root), first["registered_model"]
    refused = client.get_model_version(name, "2")
    for tags in (refused.tags, client.get_run(refused.run_id).data.tags):
        assert tags["gate"].startswith("refused: its validation F1 on corpus is")
    assert len({run.info.run_name for run in client.search_runs(["1"])}) == 2

    # Another model is now the root's version 2, and is withdrawn.
    shutil.copytree(root / "serving/stories/1", root / "withdrawn/stories/2")
    assert f"stories/2 or models:/{name}/2" in models("promote", root, 2).stderr
    assert "there is no version 9" in models("promote", root, 9).stderr
    shutil.rmtree(root / "artifacts")
    shutil.rmtree(root / "runs")  # As if another root had trained it.
    assert "Pushed version 3" in models("promote", root, f"models:/{name}/2").stdout
    assert client.get_model_version_by_alias(name, "served").run_id == refused.run_id
    assert json.loads(models("show", root, "--format=json").stdout)["mlflow_run"] == refused.run_id
    assert not (root / "serving/stories/3/code").exists()


def test_manual_approval_leaves_the_push_to_promote(root, monkeypatch):
    shutil.rmtree(root / "serving")
    with monkeypatch.context() as patch:  # The promotion makes the same check.
        patch.setattr(gate, "serving_faults", lambda *_, **__: [])
        result = command_run(root, gate__approve="manual")
    assert result.exit_code == 0
    assert not (root / "serving").exists()
    name = "models:/hierarchical_rnn-stories/1"
    assert result.stdout.endswith(f"storyseam models promote {root} {name}\n")
    assert models("list", root).stdout.split()[:2] == [name, "waiting"]
    assert "Pushed version 1" in models("promote", root, 1).stdout
    assert "waiting" not in models("list", root).stdout
    assert "Version 1 is this model already" in command_run(root, gate__approve="manual").stdout


@pytest.mark.parametrize("cleaned", [False, True])
@pytest.mark.slow
def test_a_candidate_that_got_no_number_is_approved_by_its_run(root, no_serving_check, cleaned):
    shutil.rmtree(root / "serving")
    (root / "mlflow.db").write_text("This is no database.")
    name = command_run(root, gate__approve="manual").stdout.split()[-1]
    assert models("list", root).stdout.split()[:4] == [name, "waiting", "run", name]
    if cleaned:
        (root / "mlflow.db").unlink()
        Tracker(str(root)).client()
        shutil.rmtree(root / "artifacts")
    assert "Pushed version 1" in models("promote", root, name).stdout
    assert json.loads(models("show", root, "--format=json").stdout)["run"] == name


@pytest.mark.slow
def test_a_version_that_does_not_serve_is_not_promoted(root):
    broken = shutil.copytree(root / "serving/stories/1", root / "withdrawn/stories/2")
    (broken / "saved_model.pb").write_bytes(b"cut short")
    result = models("promote", root, "stories/2")
    assert result.exit_code == 3
    assert "Not pushed: it does not serve" in result.stdout
    assert not (root / "serving/stories/3").exists()


def test_a_models_identity_is_its_weights_and_decoder(root):
    releases, served = Releases(str(root), "stories"), root / "serving/stories/1"
    withdrawn = shutil.copytree(served, root / "withdrawn/stories/2")
    (withdrawn / "assets.extra/lineage.json").unlink()
    assert releases.rolled_back_as(str(served)) == 2
    settings = json.loads((served / "assets.extra/storyseam.json").read_text())
    for change, expected in (({"a_later_setting": 1}, 2), ({"stay": 0.5}, None)):
        changed = settings | {"name": "renamed", "decoder": settings["decoder"] | change}
        (served / "assets.extra/storyseam.json").write_text(json.dumps(changed))
        assert releases.rolled_back_as(str(served)) == expected

    shutil.copytree(withdrawn, root / "serving/stories/3")  # As a promotion does.
    assert releases.rolled_back_as(str(withdrawn)) is None
    shutil.rmtree(root / "serving/stories/3")
    shutil.rmtree(withdrawn / "variables")
    assert releases.rolled_back_as(str(served)) is None


@pytest.mark.slow
def test_a_model_that_does_not_serve_is_not_pushed(root):
    shutil.rmtree(root / "serving")
    (warm_up,) = root.glob("artifacts/export/*/stories/1/assets.extra/tf_serving_warmup_requests")
    warm_up.write_bytes(b"not a record, though long enough to begin like one")
    assert "Not pushed: it does not serve" in runs.run(root)["outcome"]
    assert not (root / "serving").exists()


def test_an_edit_of_the_same_size_and_date_is_noticed(tmp_path):
    path = Path(shutil.copy(runs.SAMPLE / "train.jsonl", tmp_path))
    before, stat = find_sources(Data(train=[str(path)])), path.stat()
    path.write_bytes(path.read_bytes().replace(b"the", b"teh", 1))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert fingerprint(find_sources(Data(train=[str(path)]))) != fingerprint(before)


def test_an_edit_to_imported_code_is_noticed_and_a_comment_is_not(tmp_path, monkeypatch):
    (tmp_path / "storyseam").mkdir()
    (tmp_path / "storyseam/stage.py").write_text("from storyseam import helper")
    monkeypatch.setattr(code_hash, "_ROOT", tmp_path)
    hashes = []
    for source in ("size = 1", "size = 1  # why", "size = 2"):
        (tmp_path / "storyseam/helper.py").write_text(source)
        hashes.append(code_hash.code_hash("storyseam.stage"))
    assert hashes[0] == hashes[1] != hashes[2]


def test_drift_is_a_change_of_kind_and_not_growth():
    before = {"words": 1000, "sentences": 50, "spans": 10, "punctuated": 50}
    grown = {name: 3 * count for name, count in before.items()}
    assert list(gate.drift({"news": grown}, {"news": before}, 0.25)) == []
    bare = before | {"sentences": 100, "punctuated": 0}
    assert list(gate.drift({"news": bare}, {"news": before, "talk": before}, 0.25)) == [
        "talk is gone",
        "in news, a sentence has 10.0 words, where it had 20.0",
        "in news, 0% of sentences end in a mark, where 100% did",
    ]


def test_a_push_that_a_bucket_cuts_short_serves_nothing_new(tmp_path, monkeypatch):
    for name in ("saved_model.pb", "variables"):
        (tmp_path / name).write_text(name)
    releases, copy = Releases("ram://cut-short/root", "stories"), storage.copy

    def failing(source, target):
        if target.endswith("/2/variables"):
            raise OSError("the connection is lost")
        copy(source, target)

    monkeypatch.setattr(storage, "copy", failing)
    releases.push(str(tmp_path), {"export": "first"})
    with pytest.raises(OSError):
        releases.push(str(tmp_path), {"export": "second"})
    assert releases.serves("first")
    assert releases.push(str(tmp_path), {"export": "second"}) == 3
    assert releases.roll_back() == (3, 1)
