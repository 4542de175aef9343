"""Decoding bulletins and talk with one model: kinds, and the number of stories."""

import numpy as np
import pytest

from storyseam.decoding.by_settings import decode_stories
from storyseam.decoding.gaps import GapDecoder
from storyseam.decoding.kinds import kind_at
from storyseam.decoding.programmes import ProgrammeDecoders
from storyseam.errors import InputError
from storyseam.options import Limits
from storyseam.scorer import Scores
from storyseam.transcript import KINDS, Sentence

DECODER = GapDecoder().to_settings() | {"programmes": ProgrammeDecoders().to_settings()}


def sentences_of(count, seconds=None):
    times = [(n * seconds, (n + 1) * seconds) if seconds else () for n in range(count)]
    return [Sentence("word " * 20, *span) for span in times]


def decoded(changes, news=None, kinds=None, seconds=None, **limits):
    outputs = {"scores": changes} | ({} if news is None else {"news": news})
    outputs = {name: np.stack([1 - values, values], -1) for name, values in outputs.items()}
    if kinds:
        outputs["kinds"] = np.eye(len(KINDS))[[KINDS.index(kind) for kind in kinds]] * 0.9 + 0.025
    scores = Scores.of(outputs, {"decoder": DECODER}, 1)
    return decode_stories(scores, sentences_of(len(changes), seconds), Limits(**limits))


def peaks_at(places, height, length=500):
    values = np.zeros(length)
    values[places] = height
    return values


def talk(seed):
    """An hour, with many peaks of middling height."""
    random = np.random.default_rng(seed)
    return peaks_at(np.arange(7, 500, 7), random.beta(1.2, 6, 71)), np.zeros(500)


def test_an_interviews_questions_are_chapters_in_talk_but_not_in_a_bulletin():
    questions = peaks_at([220, 250, 280], 0.7)
    assert decoded(questions, np.zeros(500)).starts == [220, 250, 280]
    stories = peaks_at([100, 200, 300, 400], 0.95)
    assert decoded(stories + questions, stories).starts == [100, 200, 300, 400]


def test_talk_is_pulled_toward_the_usual_number_of_chapters():
    faint, keen = peaks_at([100, 200, 300], 0.2), peaks_at(np.arange(4, 500, 4), 0.3)
    assert decoded(faint, np.zeros(500)).starts == [100, 200, 300]
    assert decoded(keen, np.zeros(500)).starts == []
    assert decoded(peaks_at([100], 0.1), np.zeros(500)).starts == []


def test_a_list_of_headlines_is_one_opening():
    kinds = ["opening"] * 12 + ["story"] * 12 + ["break"] * 4 + ["story"] * 8 + ["closing"] * 4
    changes = peaks_at([4, 8, 12, 18, 24, 28, 36], 0.9, 40)
    cut = decoded(changes, kinds=kinds)
    assert cut.starts == [12, 18, 24, 28, 36]
    assert cut.kinds == ["opening", "story", "story", "break", "story", "closing"]
    assert len(decoded(changes, kinds=kinds, stories=8).kinds) == 8


def test_place_decides_between_kinds_that_are_not_stories():
    kinds = ["break"] * 4 + ["story"] * 4 + ["break"] * 4
    unsure = np.where(np.array(kinds)[:, None] == "story", [1, 0, 0, 0], [0.1, 0.2, 0.5, 0.2])
    changes = peaks_at([4, 8], 0.9, 12)
    outputs = {"scores": np.stack([1 - changes, changes], -1), "kinds": unsure}
    cut = decode_stories(Scores.of(outputs, {"decoder": DECODER}, 1), sentences_of(12), Limits())
    assert cut.kinds == ["opening", "story", "closing"]


STORY, OPENING = [1, 0, 0, 0], [0, 1, 0, 0]
GREETING, FAREWELL = [0.7, 0.3, 0, 0], [0.7, 0, 0, 0.3]


@pytest.mark.parametrize(
    ("segments", "words", "expected"),
    [
        ([GREETING, STORY, FAREWELL], 80, "opening story closing"),
        ([GREETING, STORY, FAREWELL], 800, "story story story"),
        ([FAREWELL, GREETING, FAREWELL, GREETING], 80, "story story story story"),
        ([GREETING, OPENING, STORY], 80, "story opening story"),
        ([GREETING], 80, "story"),
    ],
)
def test_a_short_segment_at_either_end_needs_less_to_open_or_close(segments, words, expected):
    outputs = {"scores": np.tile([0.01, 0.99], (len(segments), 1)), "kinds": np.array(segments)}
    sentences = [Sentence("word " * words)] * len(segments)
    cut = decode_stories(Scores.of(outputs, {"decoder": DECODER}, 1), sentences, Limits())
    assert cut.kinds == expected.split()


@pytest.mark.parametrize(
    ("sizes", "limits", "expected"),
    [
        ([60, 4, 60, 8], {}, ["story", "break", "story", "closing"]),
        ([60, 15, 60], {}, ["story"] * 3),
        ([8, 8, 8], {}, ["story"] * 3),
        ([60, 4, 60], {"max_words": 60}, ["story"] * 3),
        ([60, 4, 60], {"stories": 3}, ["story"] * 3),
    ],
)
def test_a_few_words_after_a_story_are_a_sign_off_unless_a_limit_cut_them(sizes, limits, expected):
    count = len(sizes)
    outputs = {"scores": np.tile([0.01, 0.99], (count, 1)), "kinds": np.eye(4)[[0] * count]}
    sentences = [Sentence("word " * size) for size in sizes]
    cut = decode_stories(Scores.of(outputs, {"decoder": DECODER}, 1), sentences, Limits(**limits))
    assert cut.kinds == expected


def test_a_feed_has_the_same_sign_offs():
    few, many = np.outer([4, 60], [1, 0, 0, 0])
    assert kind_at(few, follows_story=True, is_last=False) == "break"
    assert kind_at(few, follows_story=True, is_last=True) == "closing"
    assert kind_at(many, follows_story=True, is_last=True) == "story"
    assert kind_at(few, follows_story=False, is_last=False) == "story"


def test_a_lone_segment_is_a_story_and_a_model_without_kinds_gives_none():
    assert decoded(np.zeros(5), kinds=["opening"] * 5).kinds == ["story"]
    assert not decoded(peaks_at([4], 0.9, 9)).kinds


@pytest.mark.parametrize("seed", range(5))
def test_sensitivity_moves_the_count_smoothly(seed):
    counts = [len(decoded(*talk(seed), sensitivity=s / 10).starts) + 1 for s in range(1, 10)]
    steps = np.array(counts[1:]) / counts[:-1]
    assert steps.min() >= 1
    assert steps.max() <= 2
    assert counts[-1] > 5 * counts[0]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("minutes", [3, 5, 15])
def test_target_seconds_gives_stories_of_about_that_length(seed, minutes):
    cut = decoded(*talk(seed), seconds=7.2, target_seconds=60 * minutes)
    lengths = np.diff([0, *cut.starts, 500]) * 7.2 / 60
    assert 0.7 < lengths.mean() / minutes < 1.4
    assert 1 / 4 < lengths.min() / minutes <= lengths.max() / minutes < 3
    assert all(start % 7 == 0 for start in cut.starts)


def test_target_seconds_is_a_prior_that_sure_boundaries_overrule():
    changes = peaks_at([100, 110, 300], 0.999) + 0.001
    assert {100, 110, 300} <= set(decoded(changes, seconds=6, target_seconds=600).starts)


def test_target_seconds_needs_no_times_and_takes_any_size():
    assert 8 <= len(decoded(*talk(0), target_seconds=300).starts) <= 17
    assert decoded(*talk(0), target_seconds=1e12).starts == []
    assert len(decoded(*talk(0), target_seconds=1e-9).starts) > 70


@pytest.mark.parametrize("limits", [{"target_seconds": 0}, {"target_seconds": 60, "stories": 3}])
def test_a_target_that_means_nothing_is_refused(limits):
    with pytest.raises(InputError, match="target_seconds"):
        Limits(**limits)
