"""A validation corpus with no true boundary must not decide a threshold, or block a release."""

import numpy as np
import pytest

from storyseam import storage
from storyseam.components import calibrate
from storyseam.components.artifacts import Decoder, Evaluation
from storyseam.components.gate import regressions
from storyseam.components.settings.training import Decoding
from storyseam.components.training.gap_decoders import Scored
from storyseam.evaluation.metrics import Counts
from storyseam.scorer import TASKS, Scores
from storyseam.transcript import Sentence


def scored(heights, are_true):
    """A peak of each height, ten sentences apart."""
    changes, peaks = np.zeros(10 * len(heights) + 10), 10 * np.arange(1, len(heights) + 1)
    changes[peaks] = heights
    scores = Scores(np.stack([1 - changes, changes], axis=-1), {}, 1)
    sentences = (Sentence("word " * 20),) * len(changes)
    return [Scored(sentences, scores, 20 * np.arange(len(changes)), peaks.tolist() * are_true)]


@pytest.mark.parametrize("task", TASKS)
def test_one_false_alarm_in_monologues_does_not_raise_the_threshold(task, tmp_path, monkeypatch):
    corpora = {"talk": scored([0.45, 0.95] * 60, True), "monologues": scored([0.7], False)}
    monkeypatch.setattr(calibrate, "TrainedScorer", lambda *_: None)
    monkeypatch.setattr(calibrate, "_score", lambda *_: corpora)
    output = Decoder(str(tmp_path))
    calibrate.calibrate(output, None, None, None, None, None, task, Decoding())
    assert storage.read_json(output / "decoder.json")["threshold"] < 0.45
    assert storage.read_json(output / "validation.json") == {"f1": 1}


def test_the_gate_compares_such_a_corpus_only_if_there_is_no_other(tmp_path):
    def faults(**corpora):
        evaluations = []
        for side, name in enumerate(("candidate", "served")):
            figures = {
                corpus: dict(zip(("hits", "false_alarms", "misses"), pair[side], strict=True))
                | {"f1": Counts(*pair[side]).f1}
                for corpus, pair in corpora.items()
            }
            evaluations.append(Evaluation(str(tmp_path / name)))
            storage.write_json(evaluations[-1] / "scores.json", {"validation": figures})
        return [fault.split()[4] for fault in regressions(*evaluations, 0.01)]

    monologues, better, worse = [(0, 1, 0), (0, 0, 0)], (9, 1, 1), (5, 0, 5)
    assert faults(monologues=monologues, talk=[better, worse]) == []
    assert faults(monologues=monologues, talk=[worse, better]) == ["talk"]
    assert faults(monologues=monologues) == ["monologues"]
