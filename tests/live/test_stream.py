"""The promises of a stream: final events, a bounded delay, and a small state."""

import pickle
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import storyseam
from storyseam.decoding.programmes import ProgrammeDecoders
from storyseam.errors import LanguageWarning
from storyseam.evaluation.metrics import match_boundaries
from storyseam.scorer import Scores
from tests.live.feeds import (
    FILLER,
    PROGRAMME,
    RestlessScorer,
    WordScorer,
    all_events,
    first_words,
    of_kind,
    programme_captions,
    pushed,
    story_words,
    word_stream,
)

SURE = "Elsewhere a ship has run aground off the northern coast."
DOUBTFUL = "Perhaps a ship has run aground off the northern coast."

WORDS = st.sampled_from(["the", "Ship", "sank.", "Dr.", "why?", "--", ">>", ">>>", "MAN:", "so,"])
TIMES = st.none() | st.floats(0, 100)
CAPTIONS = st.tuples(
    st.lists(WORDS, max_size=25).map(" ".join), TIMES, TIMES, st.sampled_from([None, None, "Ana"])
)
FEEDS = st.lists(CAPTIONS, min_size=3, max_size=20)
DELAYS = st.sampled_from([1, 2, 7, 30, 100])


def restless_stream(delay):
    return storyseam.Segmenter(RestlessScorer()).stream(delay_words=delay)


def spoken(text):
    return [word for word in text.split() if not word.startswith(">")]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(FEEDS, DELAYS)
def test_events_are_in_time_and_the_stories_hold_every_word_once(captions, delay):
    stream, events = restless_stream(delay), []
    counts = list(accumulate((len(spoken(caption[0])) for caption in captions), initial=0))
    for caption, before, after in zip(captions, counts, counts[1:], strict=False):
        for event in stream.push(*caption):
            assert event["heard_words"] in (before, after)
            assert event["event"] == "story" or before - event["first_word"] < delay
            events.append(event)
    events += stream.close()

    words = [word for caption in captions for word in spoken(caption[0])]
    assert story_words(events) == words
    for story in of_kind(events, "story"):
        assert story["text"].split() == words[story["first_word"] : story["last_word"] + 1]
    assert first_words(events, "boundary") == first_words(events, "story")[1:]
    turns = first_words(events, "turn")
    assert turns == sorted(set(turns) - {0})


@settings(max_examples=25, deadline=None, derandomize=True)
@given(FEEDS, FEEDS, FEEDS, DELAYS)
def test_events_do_not_depend_on_what_is_not_yet_heard(past, future, other_future, delay):
    heard = sum(len(spoken(caption[0])) for caption in past)
    one, other = (
        [e for e in all_events(restless_stream(delay), past + rest) if e["heard_words"] < heard]
        for rest in (future, other_future)
    )
    assert one == other


@pytest.fixture(scope="module")
def fast_events():
    return all_events(storyseam.load().stream(), programme_captions())


def test_fast_finds_live_what_it_finds_in_the_whole_programme(fast_events):
    result = storyseam.load().segment(storyseam.read(PROGRAMME))
    positions = np.cumsum([0, *(sentence.word_count for sentence in result.sentences)])
    whole = [positions[story.first_sentence] for story in result.stories[1:]]
    assert match_boundaries(whole, first_words(fast_events, "boundary"), 50).f1 >= 0.8
    assert all(story["title"] for story in of_kind(fast_events, "story"))
    assert of_kind(fast_events, "turn")


def test_a_pickled_stream_goes_on_with_the_same_events(fast_events):
    stream, events = storyseam.load().stream(), []
    for caption in programme_captions():
        events += stream.push(*caption)
        stream = pickle.loads(pickle.dumps(stream))
    assert events + stream.close() == fast_events


def test_a_state_from_a_newer_storyseam_is_refused():
    stream = word_stream()
    stream.state.format_version += 1
    with pytest.raises(storyseam.InputError, match="Upgrade"):
        pickle.loads(pickle.dumps(stream))


def test_a_sure_boundary_comes_sooner_than_a_doubtful_one():
    events = pushed(
        word_stream(), [FILLER] * 5 + [SURE] + [FILLER] * 19 + [DOUBTFUL] + [FILLER] * 19
    )
    sure, doubtful = of_kind(events, "boundary")
    assert (sure["first_word"], doubtful["first_word"]) == (50, 250)
    assert sure["heard_words"] - 50 <= 60
    assert 70 < doubtful["heard_words"] - 250 <= 100
    assert sure["confidence"] > doubtful["confidence"]


@pytest.mark.parametrize("has_end", [True, False])
def test_silence_holds_nothing_back_whether_a_clock_or_the_next_caption_shows_it(has_end):
    texts = [FILLER] * 5 + [DOUBTFUL]
    before = [(text, 4 * at, 4 * at + 4 if has_end else None) for at, text in enumerate(texts)]
    after = (FILLER, 200, 204)
    waited, told, ticked = word_stream(), word_stream(), word_stream()
    assert pushed(waited, before) == pushed(told, before) == []
    assert pushed(ticked, [*before, ("", 27), ("", 31)]) == []
    events = waited.flush()
    assert ticked.push("", start=35) == events
    assert [(e["event"], e["first_word"], e["heard_words"]) for e in events] == [
        ("boundary", 50, 60),
        ("story", 0, 60),
    ]
    assert events + all_events(waited, [after]) == all_events(told, [after])


def test_a_boundary_that_shows_only_after_its_delay_goes_to_the_next_open_gap():
    class SlowScorer(WordScorer):
        def changes(self, sentences, task):
            return super().changes(sentences[:-3], task) + [0.001] * len(sentences[-3:])

    stream = storyseam.Segmenter(SlowScorer()).stream(delay_words=30, turns=False)
    (boundary,) = of_kind(pushed(stream, [FILLER] * 5 + [SURE] + [FILLER] * 12), "boundary")
    assert 50 < boundary["first_word"] <= 80
    assert boundary["heard_words"] - boundary["first_word"] <= 30


def test_times_stay_the_feeds_own_when_the_clock_passes_midnight():
    texts = [FILLER] * 5 + [SURE] + [FILLER] * 5
    starts = [(86_388 + 4 * at) % 86_400 for at in range(len(texts))]
    captions = [(text, start, start + 4) for text, start in zip(texts, starts, strict=True)]
    stories = of_kind(all_events(word_stream(), captions), "story")
    assert [(story["start"], story["end"]) for story in stories] == [(86_388, 8), (8, 32)]


def test_a_story_can_begin_inside_a_caption_and_a_sentence_run_across_two():
    captions = [(FILLER, 0, 4)] * 4 + [("Said Dr.", 4, 5), ("Perhaps. Elsewhere a", 5, 7), "ship."]
    (boundary,) = of_kind(all_events(word_stream(), captions), "boundary")
    assert (boundary["first_word"], boundary["start"]) == (43, 5.9)


def test_state_and_work_stay_small_on_a_feed_with_no_boundary():
    scorer = WordScorer()
    stream = storyseam.Segmenter(scorer).stream(turns=False)
    events, sizes = [], []
    for _ in range(4):
        events += pushed(stream, [f"{FILLER} {FILLER} {FILLER} {FILLER} {FILLER}"] * 101)
        sizes.append(len(pickle.dumps(stream)))
    assert max(sizes) < 100_000
    assert scorer.most_words < 1700
    lengths = [len(story["text"].split()) for story in of_kind(events, "story")]
    assert len(lengths) == 4
    assert all(4900 <= length <= 5000 for length in lengths)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [50, 100]),
        ({"min_words": 60}, [100]),
        ({"sensitivity": 0.3}, [50]),
        ({"sensitivity": 0.3, "max_words": 120}, [50, 100]),
    ],
)
def test_options_move_the_boundaries(options, expected):
    captions = [FILLER] * 5 + [SURE] + [FILLER] * 4 + [DOUBTFUL] + [FILLER] * 9
    assert first_words(all_events(word_stream(**options), captions), "boundary") == expected


def test_a_caption_that_failed_can_be_pushed_again():
    captions = [FILLER] * 5 + [SURE, "Yes it has."] + [FILLER] * 9
    scorer, events, failures = WordScorer(), [], 0
    stream = storyseam.Segmenter(scorer).stream()
    for caption in captions:
        scorer.is_down = True
        try:
            events += stream.push(caption)
        except storyseam.ServerError:
            scorer.is_down, failures = False, failures + 1
            events += stream.push(caption)
    scorer.is_down = False
    assert failures > 3
    assert events + stream.close() == all_events(word_stream(), captions)


def test_turns_that_the_feed_gives_come_at_once_and_none_is_guessed_beside_them():
    stream = word_stream()
    stream.push(FILLER, speaker="Ana")
    (turn,) = stream.push("Thank you.", speaker="Ben")
    assert (turn["first_word"], turn["confidence"], turn["speaker"]) == (10, 1, "Ben")
    assert stream.push(">>") == []
    assert first_words(stream.push("Not at all."), "turn") == [12]
    assert first_words(all_events(stream, ["Yes indeed."] + [FILLER] * 9), "turn") == []


def test_turns_are_guessed_again_after_a_stray_mark():
    captions = [FILLER, ">> " + FILLER] + [FILLER] * 30 + ["Yes indeed."] + [FILLER] * 9
    assert first_words(pushed(word_stream(), captions), "turn") == [10, 320]
    assert first_words(pushed(word_stream(turns=False), captions), "turn") == []


def test_a_name_spelt_another_way_is_no_turn():
    captions = [(FILLER, None, None, name) for name in ("Ana", "ANA", "Ana.", "Ben")]
    assert first_words(all_events(word_stream(), captions), "turn") == [30]


def test_a_feed_may_change_its_language_and_gets_one_warning_for_it():
    german = "Am 3. Mai hat der Stadtrat wieder über die Brücke gesprochen."
    with pytest.warns(LanguageWarning, match="German") as caught:
        events = all_events(word_stream(), [FILLER] * 20 + [SURE] + [german] * 80)
    assert len(caught) == 1
    assert [story["language"] for story in of_kind(events, "story")] == ["en", "de"]


def test_labels_name_the_speakers():
    captions = [f"{name}: {FILLER}" for name in ("Ana", "Ben", "Ben", "Ana")]
    turns = of_kind(all_events(word_stream(), captions), "turn")
    assert [(turn["first_word"], turn["speaker"]) for turn in turns] == [(11, "Ben"), (33, "Ana")]


class ProgrammeScorer(WordScorer):
    """``Buy`` is no story. ``Perhaps`` may open a chapter of talk, and all else a news story."""

    def scores(self, sentences, task):
        scores = super().scores(sentences, task)
        is_advert, is_talk = np.array([["Buy" in s, "Perhaps" in s] for s in sentences]).T[
            ..., None
        ]
        extras = {
            "kinds": np.where(is_advert, [0.1, 0.3, 0.3, 0.3], [1, 0, 0, 0]),
            "news": np.where(is_talk, [1, 0], [0, 1]),
        }
        decoder = scores.settings["decoder"] | {"programmes": ProgrammeDecoders().to_settings()}
        return Scores(scores.values, scores.settings | {"decoder": decoder}, 1, extras)


def test_a_segments_kind_is_that_of_all_its_words_and_of_its_place():
    advert = [FILLER.replace("The", "Buy")] * 9
    # The break's last window holds more of a story's words.
    segments = [advert, [FILLER] * 9, advert * 12 + [FILLER] * 80, [FILLER] * 9, advert]
    captions = [caption for segment in segments for caption in (SURE, *segment)]
    stream = storyseam.Segmenter(ProgrammeScorer()).stream(turns=False)
    stories = of_kind(all_events(stream, captions), "story")
    assert [story["kind"] for story in stories] == ["opening", "story", "break", "story", "closing"]
    assert stories[2]["title"] == "Break"


def test_two_adverts_are_one_break():
    advert = ["Elsewhere Buy", *[FILLER.replace("The", "Buy")] * 12]
    captions = [FILLER] * 9 + advert * 2 + [SURE] + [FILLER] * 9
    stream = storyseam.Segmenter(ProgrammeScorer()).stream(turns=False)
    stories = of_kind(all_events(stream, captions), "story")
    assert [story["kind"] for story in stories] == ["story", "break", "story"]


@pytest.mark.parametrize(("opener", "is_cut"), [(SURE, False), (DOUBTFUL, True)])
def test_a_change_of_subject_is_a_boundary_in_talk_but_not_in_a_bulletin(opener, is_cut):
    captions = [opener, *[FILLER] * 19] * 4 + [FILLER] * 60 + [DOUBTFUL] + [FILLER] * 19
    stream = storyseam.Segmenter(ProgrammeScorer()).stream(turns=False)
    found = first_words(all_events(stream, captions), "boundary")
    assert found == [200, 400, 600] + [1400] * is_cut


def test_the_topic_hmm_is_decoded_with_a_fixed_lag():
    topics = ["Ships", "Nurses", "Floods"]

    class TopicScorer(WordScorer):
        def scores(self, sentences, task):
            rows = np.array([[1 + 8 * s.startswith(name) for name in topics] for s in sentences])
            hmm = {"priors": [1 / 3] * 3, "stay": 0.95, "scale": 1, "adaptation": 0.2}
            model = {"name": "topics", "task": task, "decoder": {"kind": "topics", **hmm}}
            return Scores(rows / rows.sum(axis=1, keepdims=True), model, 1)

    # One sentence on another topic is no story, which only the sentences after it can show.
    names = ["Ships"] * 8 + ["Floods"] + ["Ships"] * 8 + ["Nurses"] * 12
    stream = storyseam.Segmenter(TopicScorer()).stream(turns=False)
    events = pushed(stream, [FILLER.replace("The", name) for name in names])
    assert first_words(events, "boundary") == [170]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: word_stream(delay_words=0),
        lambda: word_stream(silence_seconds=float("nan")),
        lambda: word_stream().push(b"bytes"),
        lambda: word_stream().push("Hello.", start=float("nan")),
        lambda: word_stream().push("Hello.", end="soon"),
        lambda: (stream := word_stream(), stream.close(), stream.push("Hello.")),
    ],
)
def test_misuse_is_an_input_error(misuse):
    with pytest.raises(storyseam.InputError):
        misuse()


def test_closing_twice_or_with_no_words_gives_nothing():
    stream = word_stream()
    assert len(all_events(stream, ["Hello.", " "])) == 1
    assert stream.close() == stream.flush() == word_stream().close() == []
