"""A bundled model's scores as targets for another."""

import numpy as np
import pytest

import storyseam
from storyseam.components.artifacts import Examples, Weights
from storyseam.components.data.passage import Side
from storyseam.components.data.records import read_records
from storyseam.components.data.sources import find_sources
from storyseam.pipelines.config import parse_config
from storyseam.pipelines.run import read_corpus, train_model
from storyseam.pipelines.runner import Runner
from storyseam.scorer import UNKNOWN
from tests.pipeline import runs


@pytest.mark.slow
def test_a_teacher_labels_what_has_no_labels_and_its_pupil_learns_from_that(tmp_path):
    texts = [[s["text"] for s in record["sentences"]] for record in runs.records()]
    lines = [{"id": text[2], "sentences": [{"text": s} for s in text]} for text in texts]
    tree = {
        "task": "stories",
        "root": str(tmp_path / "run"),
        "data": {split: runs.DATA[split] for split in ("train", "validation")},
        "model": {"name": "fast", "units": 16, "token_units": 8, "distances": [1], "news": True},
        "examples": {
            "teacher": "fast",
            "unlabelled": [runs.write_lines(tmp_path / "archive/all.jsonl", lines)],
            "weights": {"corpus": 0},
            "shuffles": 2,
            "window_tokens": None,
        },
        "training": {"epochs": 4, "batch_size": 1, "learning_rate": 0.02},
    }
    config = parse_config(tree, "config.yaml")
    runner = Runner(config.root)
    corpus = read_corpus(runner, config, find_sources(config.data))
    train_model(runner, corpus, config, lambda *_: None)

    report = {"stages": runner.stages, "config": tree}
    shards = runs.artifact(report, "examples", Examples).shards("train")
    side = np.concatenate([record["side"] for record in read_records(shards)])
    assert (side[:, Side.CORPUS] == UNKNOWN).all()
    boundaries = sum(len(storyseam.load().segment(text).stories) - 1 for text in texts)
    assert 0.7 < side[:, Side.TAUGHT].sum() / (2 * boundaries) < 1.4
    first, *_, last = runs.artifact(report, "train", Weights).history()
    assert last["scores_loss"] == 0
    assert last["val_scores_loss"] < first["val_scores_loss"]
