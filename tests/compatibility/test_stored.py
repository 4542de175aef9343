"""What the release stored: a run's root, batch folders and a corrected file."""

import json
from pathlib import Path

import pyarrow.parquet
import pytest
from mlflow import MlflowClient

import storyseam
from tests.compatibility.release import assert_holds, assert_same_cut, command, read_json


def states(root):
    lines = command("models", "list", root).stdout.splitlines()
    return {line.split()[0]: line.split()[1] for line in lines}


def test_a_roots_versions_and_lineage_are_shown(stored):
    root = stored / "root"
    assert states(root) == {"stories/1": "served", "speakers/1": "served", "speakers/2": "rolled"}
    lineage = read_json(root / "withdrawn/speakers/2/assets.extra/lineage.json")
    show = ("models", "show", root, "--task=speakers", "--version=2")
    assert_holds(json.loads(command(*show, "--format=json").stdout), lineage)
    assert lineage["mlflow_run"] in command(*show, "--format=text").stdout


def test_a_stored_version_is_rolled_back_in_mlflow_too(home):
    client = MlflowClient(f"sqlite:///{home}/root/mlflow.db", f"sqlite:///{home}/root/mlflow.db")
    Path("root/withdrawn/speakers/2").rename("root/serving/speakers/2")
    client.set_registered_model_alias("ngrams-speakers", "served", "2")
    command("models", "rollback", "root", "--task=speakers")
    assert states("root")["speakers/1"] == "served"
    lineage = read_json("root/serving/speakers/1/assets.extra/lineage.json")
    served = client.get_model_version_by_alias("ngrams-speakers", "served")
    assert served.run_id == lineage["mlflow_run"]


def results_in(folder):
    """By the source's name and the transcript's id."""
    rows = []
    for part in Path(folder, "results").iterdir():
        if part.suffix == ".parquet":
            rows += pyarrow.parquet.read_table(part).to_pylist()
        else:
            rows += map(json.loads, part.read_text().splitlines())
    by_name = {(Path(row.pop("source")).name, row["id"]): row for row in rows}
    assert len(by_name) == len(rows)
    return by_name


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_a_batch_folder_takes_in_a_new_file(home, form):
    folder = f"batch-{form}"
    before, summary = results_in(folder), read_json(f"{folder}/summary.json")
    Path("programme.txt").rename("archive/new.txt")
    flags = ("--format", form, "--model=root/serving", "--direct_num_workers=1")
    command("batch", "archive", "-o", folder, *flags)
    after = results_in(folder)
    assert after.keys() == before.keys() | {("new.txt", "new")}
    for name, result in before.items():
        assert_same_cut(after[name], result)
    assert read_json(f"{folder}/summary.json").keys() >= summary.keys()
    assert read_json(f"{folder}/rejects.jsonl").keys() >= {"source", "line", "reason"}


def test_batch_takes_every_limit(home):
    limits = ("--min-words=40", "--max-words=900", "--min-seconds=10", "--sensitivity=0.6")
    flags = ("--output=new", "--input-format=vtt", "--no-turns", "--stories=3", *limits)
    command("batch", "archive/programme.vtt", *flags)
    (result,) = results_in("new").values()
    assert (len(result["stories"]), result["turns"]) == (3, [])


def test_a_corrected_file_is_read_and_scored(stored):
    path, result = stored / "programme.corrected.jsonl", read_json(stored / "result.json")
    corrected = storyseam.read(path)
    found = [story["first_sentence"] for story in result["stories"][1:]]
    assert corrected.story_starts() == [2, *found]
    assert [s.text for s in corrected.sentences] == [s["text"] for s in result["sentences"]]
    assert corrected.titles[-1] == result["stories"][-1]["title"]
    scores = json.loads(command("evaluate", path, "--task=stories", "--format=json").stdout)
    assert scores["stories"]["hits"] + scores["stories"]["misses"] == len(found) + 1
