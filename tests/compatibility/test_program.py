"""A program that uses every public name and argument."""

import dataclasses
import inspect
from functools import reduce

import certifi
import pytest

import storyseam
from storyseam import Result, Sentence, Story, Transcript, Turn
from tests.compatibility.release import SURFACE, assert_holds, assert_same_cut, read_json


def test_every_name_is_exported():
    assert set(SURFACE["names"]) <= set(storyseam.__all__)
    assert all(getattr(storyseam, name) for name in SURFACE["names"])


@pytest.mark.parametrize("name", SURFACE["signatures"])
def test_arguments_keep_their_names_and_order(name):
    signature = inspect.signature(reduce(getattr, name.split("."), storyseam))
    old = SURFACE["signatures"][name]
    positional = [argument for argument, kind in old if kind != "KEYWORD_ONLY"]
    keywords = {argument: None for argument, kind in old if kind == "KEYWORD_ONLY"}
    assert list(signature.parameters)[: len(positional)] == positional
    # Either raises if an argument is gone, or a new one has no default.
    signature.bind(*positional, **keywords)
    signature.bind(**dict.fromkeys(positional), **keywords)


def test_results_can_be_built_by_hand():
    sentences = (Sentence("Good evening."), Sentence("Now sport.", 1.0, 2.0, "Ann", 1))
    story, turn = Story(0, 1, None, 2.0, 1.0, "News", ("news",)), Turn(1, 1, 1.0, 2.0, 0.5, "Ann")
    result = Result("show", {"stories": "fast/1"}, sentences, (story,), (turn,), (1.0, 0.25))
    assert (result.text(story), result.text(span=turn)) == (
        "Good evening. Now sport.",
        "Now sport.",
    )
    assert dataclasses.replace(story, title="Other") != story
    span = {"last_sentence": 1, "end": 2.0}
    expected = {
        "id": "show",
        "models": {"stories": "fast/1"},
        "sentences": [
            {"text": "Good evening.", "start": None, "end": None, "story_probability": 1.0},
            {"text": "Now sport.", "start": 1.0, "end": 2.0, "story_probability": 0.25},
        ],
        "stories": [span | {"first_sentence": 0, "title": "News", "keywords": ["news"]}],
        "turns": [span | {"first_sentence": 1, "confidence": 0.5, "speaker": "Ann"}],
    }
    assert_holds(result.to_dict(), expected)


def test_a_transcript_knows_its_labels():
    sentences = (
        Sentence("One two.", story=0, speaker="A"),
        Sentence("Three.", story=1, speaker="B"),
    )
    transcript = Transcript("show", sentences)
    assert (transcript.story_starts(), transcript.turn_starts()) == ([1], [1])
    assert transcript.unlabelled().sentences == (Sentence("One two."), Sentence("Three."))
    assert (transcript.titles, transcript.warnings, sentences[0].word_count) == ((), (), 2)


def test_reading(stored):
    captions = stored / "archive/programme.vtt"
    assert storyseam.read(path=captions, input_format="vtt") == storyseam.read(str(captions))
    assert len(storyseam.read_all(path=stored / "corpus/test.jsonl", input_format="corpus")) == 2


def test_errors_keep_their_families(stored):
    assert issubclass(storyseam.InputError, ValueError)
    assert issubclass(storyseam.ServerError, storyseam.ModelError)
    for kind in (storyseam.InputError, storyseam.ModelError):
        assert issubclass(kind, storyseam.StoryseamError)
    with pytest.raises(storyseam.InputError):
        storyseam.read(stored / "corpus/test.jsonl")
    with pytest.raises(storyseam.ModelError):
        storyseam.load(stored / "nothing")


def test_the_default_model_takes_every_input_and_limit(stored):
    transcript = storyseam.read(stored / "archive/programme.vtt")
    with storyseam.load() as segmenter:
        assert isinstance(segmenter, storyseam.Segmenter)
        assert segmenter.tasks == ("stories", "speakers")
        limits = {"min_words": 40, "max_words": 600, "min_seconds": 10, "sensitivity": 0.6}
        result = segmenter.segment(transcript=transcript, turns=False, stories=4, **limits)
        assert (len(result.stories), result.turns) == (4, ())
        assert all(40 <= len(result.text(story).split()) <= 600 for story in result.stories)
        unset = dict.fromkeys(("min_words", "max_words", "min_seconds", "stories"))
        assert len(segmenter.segment("Good evening. Now sport.", **unset).sentences) == 2
        assert len(segmenter.segment(["Good evening. Now sport."]).sentences) == 1
    segmenter.close()


def test_a_stored_model_gives_its_stored_results(stored, toy):
    captions = toy.segment(storyseam.read(stored / "archive/programme.vtt"))
    assert_same_cut(captions.to_dict(), read_json(stored / "result.json"))
    text = toy.segment(storyseam.read(stored / "programme.txt"))
    assert_same_cut(text.to_dict(), read_json(stored / "text-result.json"))


@pytest.mark.parametrize("path", ["speakers", "speakers/1"])
def test_a_tasks_folder_or_one_version_loads(stored, path):
    segmenter = storyseam.load(str(stored / "root/serving" / path))
    assert segmenter.tasks == ("speakers",)
    assert segmenter.segment("Good evening. Thank you.").models["speakers"] == "ngrams/1"


@pytest.mark.parametrize(("protocol", "choice"), [("grpc", "version"), ("rest", "label")])
def test_a_server_gives_the_stored_result(stored, server, protocol, choice):
    arguments = {choice: {"version": 1, "label": "stable"}[choice], "headers": {"x-team": "news"}}
    url = getattr(server, protocol)
    with storyseam.connect(url=url, name="stories", timeout=120.0, **arguments) as segmenter:
        result = segmenter.segment(storyseam.read(stored / "programme.txt"))
    assert_same_cut(result.to_dict(), read_json(stored / "text-result.json"))


def test_a_client_takes_its_own_authorities_and_sends_nothing_yet():
    with storyseam.connect("https://127.0.0.1:1", ca_file=certifi.where()) as segmenter:
        assert isinstance(segmenter, storyseam.Segmenter)
