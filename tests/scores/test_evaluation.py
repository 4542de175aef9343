import json
import random
import weakref
from dataclasses import replace

import pytest

from storyseam.errors import InputError
from storyseam.evaluation.conditions import prepare
from storyseam.evaluation.tallies import StoryTally, TurnTally, evaluate
from storyseam.transcript import Sentence, Transcript
from tests.scores.rules import CueWords, result, transcript


def programme(*story_lengths):
    """Stories of so many sentences, each of 25 words."""
    stories = [story for story, length in enumerate(story_lengths) for _ in range(length)]
    return transcript(*[("word " * 24 + "end.", story, None) for story in stories])


def pick(scores, *keys):
    return tuple(scores[key] for key in keys)


def recut(reference, *texts):
    """The reference's line, split into these sentences."""
    line = " ".join(sentence.text for sentence in reference.sentences)
    offsets = [(line.index(text), line.index(text) + len(text)) for text in texts]
    return Transcript("show", tuple(Sentence(line[a:b], offsets=(a, b)) for a, b in offsets))


def score(tally, pairs):
    for reference, found in pairs:
        tally.add(reference, found)
    return tally.scores()


@pytest.mark.parametrize("labels", [{"titles": (None, "Floods")}, {"kinds": ("opening", "story")}])
def test_what_is_not_a_story_is_scored_by_its_words(labels):
    reference = replace(programme(4, 10), **labels)
    found = result(reference, [2, 13])
    kinds = zip(found.stories, ["break", "story", "closing"], strict=True)
    found = replace(found, stories=tuple(replace(story, kind=kind) for story, kind in kinds))
    assert score(StoryTally(), [(reference, found)])["kind_f1"] == pytest.approx(2 * 2 / (4 + 3))


def test_story_scores_of_a_known_case():
    reference = programme(10, 10, 10)
    scores = score(StoryTally(), [(reference, result(reference, [8, 15, 20]))])
    assert json.loads(json.dumps(scores)) == pytest.approx(
        {
            "f1": 0.8,
            "f1_low": 0.8,
            "f1_high": 0.8,
            "precision": 2 / 3,
            "recall": 1,
            "transcripts": 1,
            "hits": 2,
            "false_alarms": 1,
            "misses": 0,
            "exact_f1": 0.4,
            "even_f1": 1,
            "pk": 0.36,
            "window_diff": 0.36,
            "uncut_pk": 0.4,
            "calibration_error": 0.75 - 2 / 3,
            "count_ratio": 4 / 3,
        }
    )


def test_boundaries_are_pooled_and_window_errors_are_averaged():
    long, short, tiny = programme(10, 10, 10), programme(2, 10), programme(1)
    pairs = [(long, result(long, [10, 20])), (short, result(short, [5])), (tiny, result(tiny))]
    scores = score(StoryTally(), pairs)
    assert pick(scores, "hits", "false_alarms", "misses", "transcripts") == (2, 1, 1, 3)
    assert pick(scores, "f1", "even_f1", "pk") == pytest.approx((2 / 3, 2 / 3, 5 / 9 / 2))


def test_the_tally_keeps_the_points_of_a_reliability_plot():
    reference, tally = programme(10, 10), StoryTally()
    tally.add(reference, result(reference, [3, 11], confidence=0.6))
    assert (tally.confidences, tally.matched) == ([0.6, 0.6], [False, True])


def test_turn_scores_cover_every_gap():
    reference = transcript(*[("Yes.", None, speaker) for speaker in "AABBAC"])
    scores = score(TurnTally(), [(reference, result(reference, turn_starts=[1, 2]))])
    assert pick(scores, "precision", "recall", "f1", "accuracy", "gaps") == pytest.approx(
        (0.5, 1 / 3, 0.4, 0.4, 5)
    )


def test_a_change_inside_a_predicted_sentence_is_a_miss():
    reference = transcript(("I think. So", None, "A"), ("no way.", None, "B"), ("Ha.", None, "A"))
    split = recut(reference, "I think.", "So no way.", "Ha.")
    scores = score(TurnTally(), [(reference, result(split, turn_starts=[1, 2]))])
    assert pick(scores, "hits", "false_alarms", "misses", "gaps") == (1, 1, 1, 3)


def test_a_dash_may_go_to_either_side_of_a_change():
    reference = transcript(("I think --", None, "A"), ("-- no way.", None, "B"))
    split = recut(reference, "I think -- --", "no way.")
    scores = score(TurnTally(), [(reference, result(split, turn_starts=[1]))])
    assert pick(scores, "f1", "accuracy", "gaps") == (1, 1, 1)


@pytest.mark.parametrize(("words", "hits"), [(50, 1), (51, 0)])
def test_tolerance_counts_the_references_words_however_they_are_split(words, hits):
    reference = transcript(("a--b c", 0, None), ("x " * words + "z", 1, None))
    split = recut(reference, "a--", "b c" + " x" * words, "z")
    scores = score(StoryTally(), [(reference, result(split, [2]))])
    assert pick(scores, "hits", "exact_f1") == (hits, 0)


def test_another_transcripts_result_is_refused():
    with pytest.raises(ValueError, match="not cut from the reference"):
        score(StoryTally(), [(programme(3), result(programme(4)))])


@pytest.mark.parametrize(
    ("condition", "line", "turns"),
    [
        ("running", "It's well-run, 'Mr. Li'--I wa- -- ... So—the U.S. won.", [1, 2, 3]),
        ("no-dashes", "It's well-run, 'Mr. Li' I wa ... So the U.S. won.", [1, 2]),
        ("bare", "it's well run mr li i wa so the us won", []),
    ],
)
def test_conditions_rewrite_the_words_and_keep_the_labels(condition, line, turns):
    texts = "It's well-run,\n'Mr. Li'--I wa-", "--", "...", "So—the U.S. won."
    rows = zip(texts, "ABCA", strict=True)
    source = Transcript("show", tuple(Sentence(t, 0.0, 1.0, who, 0) for t, who in rows))
    reference, hidden = prepare(source, condition)
    assert " ".join(sentence.text for sentence in reference.sentences) == line
    assert reference.turn_starts() == turns
    assert "".join(s.text for s in hidden.sentences).replace(" ", "") == line.replace(" ", "")
    assert {(s.start, s.end, s.speaker, s.story) for s in hidden.sentences} == {(None,) * 4}


def test_an_unknown_condition_lists_the_choices():
    with pytest.raises(InputError, match="given, running, no-dashes, bare"):
        prepare(programme(1), "loud")


@pytest.mark.parametrize("condition", ["given", "running", "no-dashes"])
def test_right_answers_score_one_wherever_marks_add_words(condition):
    rng = random.Random(0)
    for _ in range(20):
        rows, story, speaker = [("Good evening.", 0, 0)], 0, 0
        for cue in rng.choices(["Next", "Well", "Then"], k=20):
            story, speaker = story + (cue == "Next"), speaker + (cue == "Well")
            middle = " ".join(rng.choices(["rain", "-", "--", "sun.", "so—"], k=rng.randint(0, 40)))
            rows.append((f"{cue} came {middle} the end.", story, speaker))
        scores = evaluate(CueWords(), [transcript(*rows)], condition)
        assert pick(scores["stories"], "f1", "exact_f1", "pk", "hits") == (1, 1, 0, story)
        assert pick(scores["speakers"], "f1", "accuracy", "hits") == (1, 1, speaker)


def test_the_model_sees_times_and_limits_but_no_labels():
    sentence = Sentence("Hello.", 1.0, 2.0, speaker="A", story=0, turn_mark=True)
    segmenter = CueWords()
    scores = evaluate(segmenter, [Transcript("show", (sentence,), ("Greeting",))], min_words=3)
    hidden = Transcript("show", (Sentence("Hello.", 1.0, 2.0),))
    assert segmenter.calls == [(hidden, {"turns": True, "min_words": 3})]
    assert (scores["stories"]["model"], scores["speakers"]["model"]) == ("rules/1", "rules/2")


def test_each_task_counts_only_the_transcripts_labelled_for_it():
    both, neither = transcript(("Hi.", 0, "A")), transcript(("Hi.", None, None))
    segmenter = CueWords()
    scores = evaluate(segmenter, [programme(2), neither, both])
    assert {task: scores[task]["transcripts"] for task in scores} == {"stories": 2, "speakers": 1}
    assert [options["turns"] for _, options in segmenter.calls] == [False, True]
    assert list(evaluate(segmenter, [both], tasks=["speakers"])) == ["speakers"]
    assert evaluate(segmenter, [neither]) == {}


def test_transcripts_are_let_go_once_scored():
    class Text(str):
        """Unlike str, it can be weakly referenced."""

    segmenter, texts = CueWords(), []

    def corpus():
        for _ in range(10):
            segmenter.calls.clear()
            assert sum(text() is not None for text in texts) <= 1
            source = transcript((Text("Hello."), 0, "A"))
            texts.append(weakref.ref(source.sentences[0].text))
            yield source

    assert evaluate(segmenter, corpus())["stories"]["transcripts"] == 10


def test_a_limit_that_cannot_be_met_names_the_transcript():
    class Refusing:
        def segment(self, source, **options):
            raise InputError("No cut has 9 stories.")

    with pytest.raises(InputError, match="show: No cut has 9 stories"):
        evaluate(Refusing(), [programme(2)], stories=9)
