"""The studies at toy size. To stay quick, every method gets the first one's training."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from mlflow import MlflowClient

import storyseam
from storyseam.cli import main
from storyseam.evaluation.tallies import evaluate
from storyseam.pipelines.config import parse_config, read_tree
from storyseam.pipelines.reproduce import default_config, text_tiling
from storyseam.pipelines.reproduce.study import Study
from tests.pipeline import runs


@pytest.fixture
def asked(monkeypatch):
    """The settings of each model that a study asks for."""
    asked, trained, train, bundled = [], [], Study.train, Study.bundled

    def train_once(study, title, name, sections=None, **settings):
        model = {"name": name} | settings
        asked.append(parse_config(runs.tree(".", task=study.config.task, model=model), title).model)
        trained[:] = trained or [train(study, title, name, sections, **settings)]
        return trained[0]

    monkeypatch.setattr(Study, "train", train_once)
    monkeypatch.setattr(Study, "bundled", lambda study, _, like: bundled(study, "fast", like))
    return asked


def reproduce(root, task, **changes):
    config = root / "config.yaml"
    config.write_text(json.dumps(runs.tree(root, task=task, **changes)))
    return CliRunner().invoke(main, ["reproduce", task, str(config)], catch_exceptions=False)


def cells(report, name):
    row = next(line for line in report.splitlines() if line.startswith(f"| {name}"))
    return row.strip("| ").split(" | ")


@pytest.mark.slow
def test_stories_nests_its_runs_and_resumes(report, root, asked):
    # The first experiment has a third of these topics, and so is the run that `root` holds.
    result = reproduce(root, "stories", model__topics=24)
    assert "train: reused" in result.stderr
    assert len(asked) == len(set(asked)) == 20
    assert [model.topics for model in asked if model.name == "dnn_hmm"] == [8, 16, 24, 27, 32]

    f1 = report["scores"]["test"]["corpus"]["f1"]
    assert cells(result.stdout, "Hierarchical RNN")[2].startswith(f"{f1:.3f} (")
    assert float(cells(result.stdout, "`fast`")[2][:5]) > f1
    assert cells(result.stdout, "The bypass helps")[1] == "undecided: +0.000, p = 1.00"
    assert (root / "reproduce-stories/report.md").read_text() == result.stdout

    client = MlflowClient(f"sqlite:///{root}/mlflow.db")
    (parent,) = client.search_runs(["1"], "run_name LIKE 'reproduce stories %'")
    nested = client.search_runs(["1"], f"tags.mlflow.parentRunId = '{parent.info.run_id}'")
    logged = {run.info.run_name: run.data.metrics["test.corpus.f1"] for run in nested}
    assert logged.keys() == {"Hierarchical RNN, 8 topics", "TextTiling", "fast"}
    assert logged["Hierarchical RNN, 8 topics"] == f1
    attached = {file.path for file in client.list_artifacts(parent.info.run_id)}
    assert attached == {"report.md", "posteriors.png"}


@pytest.mark.slow
def test_speakers_has_every_row_and_a_case(tmp_path, asked):
    result = reproduce(tmp_path, "speakers", model={"name": "context_rnn"}, examples={})
    assert len(asked) == len(set(asked)) == 18
    programmes = storyseam.read_all(runs.SAMPLE / "test.jsonl")
    scores = evaluate(storyseam.load(), programmes, tasks=["speakers"])["speakers"]
    expected = [f"{scores[key]:.3f}" for key in ("accuracy", "f1", "precision", "recall")]
    assert [cell[:5] for cell in cells(result.stdout, "`fast`")[2:]] == expected
    assert float(cells(result.stdout, "Random guess")[2]) < scores["accuracy"]
    case = result.stdout.partition("### Table 3")[2].splitlines()[4:]
    assert len(case) == 6
    assert (tmp_path / "reproduce-speakers/context.png").read_bytes().startswith(b"\x89PNG")


def test_a_study_needs_test_data(tmp_path):
    assert "data.test is missing" in reproduce(tmp_path, "stories", data__test=[]).stderr


@pytest.mark.parametrize("task", ["stories", "speakers"])
def test_each_study_has_a_config(task):
    assert parse_config(read_tree(default_config(task)), task).task == task


def test_text_tiling_cuts_where_the_words_change():
    random = np.random.default_rng(0)
    ids = np.concatenate([random.integers(low, low + 6, 8 * 10) for low in (1, 11, 21)])
    depth = text_tiling.depths(ids, np.full(24, 10))
    assert text_tiling.boundaries(depth, 0) == [8, 16]


@pytest.mark.parametrize("sizes", [[3], [0, 0], [1, 2], [3, 0, 0]])
def test_text_tiling_takes_the_shortest_transcripts(sizes):
    depth = text_tiling.depths(np.ones(sum(sizes), np.int32), np.array(sizes))
    assert text_tiling.boundaries(depth, 0) == []
