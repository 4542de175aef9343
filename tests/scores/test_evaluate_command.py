import json

import pytest
from click.testing import CliRunner

import storyseam
from storyseam.cli import main
from tests.scores.rules import CueWords

SHOW = [
    {"text": "Good evening.", "story": 0, "speaker": "A"},
    {"text": "Next, the floods.", "story": 1, "speaker": "A"},
    {"text": "Well, it rained.", "story": 1, "speaker": "B"},
    {"text": "Thank you.", "story": 1, "speaker": "A"},
]


@pytest.fixture
def segmenter(monkeypatch):
    rules = CueWords()
    monkeypatch.setattr(storyseam, "load", lambda model, **_: rules, raising=False)
    return rules


@pytest.fixture
def write(tmp_path, segmenter):
    def corpus(name, sentences):
        (tmp_path / name).write_text(json.dumps({"id": name, "sentences": sentences}) + "\n")
        return str(tmp_path / name)

    return corpus


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


def test_json_pools_the_files_and_names_the_models(write):
    outcome = run(write("a.jsonl", SHOW), write("b.jsonl", SHOW), "--format", "json")
    scores = json.loads(outcome.stdout)
    assert list(scores) == ["format_version", "models", "text", "stories", "speakers"]
    assert scores["models"] == {"stories": "rules/1", "speakers": "rules/2"}
    assert (scores["stories"]["hits"], scores["speakers"]["recall"]) == (2, 0.5)
    assert outcome.stderr == ""


def test_the_table_shows_the_floor_and_an_interval_of_several_transcripts(write):
    path = write("a.jsonl", SHOW)
    table = run(path).stdout
    assert "evenly spaced cuts      1.000" in table
    assert "F1 of speaker changes     0.667\n" in table
    assert "0.667  (95% interval 0.667 to 0.667)" in run(path, path).stdout


def test_task_text_and_limits_reach_the_segmenter(write, segmenter):
    outcome = run(write("a.jsonl", SHOW), "--task", "stories", "--text", "bare", "--stories", "2")
    [(seen, options)] = segmenter.calls
    assert seen.sentences[0].text.startswith("good evening next")
    assert (options["turns"], options["stories"]) == (False, 2)
    assert "Speakers" not in outcome.stdout


@pytest.mark.parametrize(
    ("sentence", "options", "message"),
    [
        ({"text": "Hi."}, [], "b.jsonl: no labels"),
        ({"text": "Hi.", "story": 0}, ["--task", "speakers"], 'each sentence a "speaker".'),
    ],
)
def test_a_file_with_no_labels_is_named(write, sentence, options, message):
    outcome = run(write("a.jsonl", SHOW), write("b.jsonl", [sentence]), *options)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_nothing_but_marks_is_not_scored(write):
    outcome = run(write("a.jsonl", [{"text": "...", "story": 0}]), "--text", "bare")
    assert outcome.exit_code == 2
    assert "a.jsonl: no words to score" in outcome.stderr
