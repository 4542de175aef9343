"""From a corrected file, or a result, to any format. No test depends on where the model cuts."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import storyseam
from storyseam import formats
from storyseam.cli import main
from storyseam.errors import InputError
from storyseam.transcript import Transcript
from tests.compatibility.release import unpack
from tests.writers.results import programme, result_of, sentences

LABELS = [0, 0, 0, 1, 1, 2, 2, 2, 3]


@pytest.fixture(scope="module")
def segmenter():
    return storyseam.load()


def labelled(labels=LABELS, **fields):
    spoken = zip(sentences(len(labels)), labels, strict=True)
    return Transcript("show", tuple(replace(s, story=label) for s, label in spoken), **fields)


def read(record):
    (transcript,) = formats.parse(json.dumps(record, indent=1).encode(), "show.json")
    return transcript


def described(result):
    return [(story.first_sentence, story.title, story.kind) for story in result.stories]


def segment(*arguments):
    ran = CliRunner().invoke(main, ["segment", *map(str, arguments)])
    assert ran.exit_code == 0, ran.stderr
    return ran


def test_stories_titles_and_kinds_stand_and_the_rest_is_filled_in(segmenter):
    kinds = ("story", "story", "break", "closing")
    transcript = labelled(titles=("Floods", None, None, "Bye"), kinds=kinds)
    result = segmenter.segment(transcript, keep_stories=True)
    filled = segmenter.segment(labelled(kinds=kinds), keep_stories=True).stories[1].title
    assert "sentence" in filled.lower()
    assert described(result) == [
        (0, "Floods", "story"),
        (3, filled, "story"),
        (5, "Break", "break"),
        (8, "Bye", "closing"),
    ]
    assert [story.confidence for story in result.stories] == [1, 1, 1, 1]
    assert result.story_probabilities == segmenter.segment(transcript).story_probabilities


def test_without_kinds_a_null_title_and_its_place_give_the_kind(segmenter):
    result = segmenter.segment(labelled(titles=(None, "Floods", None, None)), keep_stories=True)
    assert [story.kind for story in result.stories] == ["opening", "story", "break", "closing"]


def test_one_story_stays_one_and_no_stories_are_found_as_usual(segmenter):
    transcript = storyseam.read(Path(storyseam.__file__).parent / "examples/programme.vtt")
    usual = segmenter.segment(transcript, turns=False)
    assert segmenter.segment(transcript, turns=False, keep_stories=True) == usual
    whole = replace(transcript, sentences=tuple(replace(s, story=0) for s in transcript.sentences))
    assert len(segmenter.segment(whole, turns=False, keep_stories=True).stories) == 1


def test_corrected_turns_stand_however_few_they_are(segmenter):
    transcript = storyseam.read(Path(storyseam.__file__).parent / "examples/programme.vtt")
    record = formats.corpus.to_record(transcript.unlabelled())
    assert len(segmenter.segment(read(record)).turns) > 1
    assert len(segmenter.segment(read(record | {"all_turns_marked": True})).turns) == 1


def test_what_cannot_be_kept_is_refused(segmenter):
    with pytest.raises(InputError, match='4 stories, but "titles" lists 2'):
        segmenter.segment(labelled(titles=("A", "B")), keep_stories=True)
    with pytest.raises(InputError, match="min_seconds"):
        segmenter.segment(labelled(), keep_stories=True, min_seconds=60)


@pytest.mark.parametrize("turns", [dict.fromkeys([0, 2, 7]), {0: "A", 2: "A", 4: None, 7: "B"}])
def test_a_result_comes_back_whole(segmenter, turns):
    other = result_of(sentences(15), {0: ""}, turns)
    models = dict.fromkeys(other.models, "other/7")
    result = replace(programme(), turns=other.turns, models=models, language="en-GB")
    result = replace(result, stories=tuple(replace(s, summary="Said.") for s in result.stories))
    transcript = read(result.to_dict())
    assert transcript.story_starts() == [3, 6, 9, 12]
    # Guessed turns are no labels.
    assert transcript.turn_starts() == ([] if "speakers" in models else [2, 4, 7])
    assert segmenter.segment(transcript, keep_stories=True).to_dict() == result.to_dict()
    assert segmenter.segment(transcript, keep_stories=True, turns=False).turns == ()


def test_a_result_that_was_edited_by_hand(segmenter):
    record = programme().to_dict()
    del record["stories"][2]
    record["stories"][1]["title"] = "Storms"
    record["stories"].append({"first_sentence": 14, "title": "Credits", "kind": "closing"})
    record["stories"][2]["start"] = 95
    transcript = read(record)
    assert described(segmenter.segment(transcript, keep_stories=True))[1:] == [
        (3, "Storms", "story"),
        (9, "Budget", "story"),
        (12, "Goodbye", "closing"),
        (14, "Credits", "closing"),
    ]
    assert "stories[2].start is 95, but is read as 90.0" in "\n".join(transcript.warnings)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"first_sentence": 0}, r"stories\[1\].first_sentence must be above 0 and below 15"),
        ({"first_sentence": 15}, "below 15, but is 15"),
        ({"first_sentence": "3"}, "first_sentence must be"),
        ({"kind": "advert"}, "kind must be one of story, opening"),
        ({"title": 5}, "title must be a string"),
        ({"keywords": "flood"}, "keywords must be a list"),
        ({"confidence": 80}, "from 0 to 1"),
    ],
)
def test_a_broken_result_names_its_fault(change, message):
    record = programme().to_dict()
    record["stories"][1] |= change
    with pytest.raises(InputError, match=message):
        read(record)


def test_the_command_says_when_it_ignores_stories_or_finds_none_to_keep(tmp_path):
    line = json.dumps(formats.corpus.to_record(labelled())) + "\n"
    (tmp_path / "two.jsonl").write_text(line * 2)
    (tmp_path / "plain.txt").write_text("Floods have closed the valley road.")
    assert segment(tmp_path / "two.jsonl").stderr.count("Add --keep-stories") == 1
    assert segment(tmp_path / "two.jsonl", "--keep-stories").stderr == ""
    assert segment(tmp_path / "plain.txt").stderr == ""
    assert "no stories of its own" in segment(tmp_path / "plain.txt", "--keep-stories").stderr


@pytest.mark.parametrize("name", ["programme.corrected.jsonl", "result.json"])
def test_what_the_release_saved_becomes_chapters(tmp_path, name):
    path = unpack(tmp_path) / name
    record = json.loads(path.read_text())
    titles = record.get("titles") or [story["title"] for story in record["stories"]]
    chapters = json.loads(segment(path, "--keep-stories", "--format", "podcast").stdout)["chapters"]
    assert [chapter["title"] for chapter in chapters] == titles
