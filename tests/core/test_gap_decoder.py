from itertools import combinations, pairwise

import numpy as np
import pytest

from storyseam.decoding.durations import Durations
from storyseam.decoding.gaps import GapDecoder, gather_peaks, logit
from storyseam.errors import InputError
from storyseam.options import Limits
from storyseam.transcript import Sentence

DURATIONS = Durations((10, 30, 60), (-2.0, -0.7, -0.2))


def sentences_of(word_counts):
    edges = np.cumsum([0, *word_counts]) / 2
    return [
        Sentence("word " * count, start, end)
        for count, (start, end) in zip(word_counts, pairwise(edges), strict=True)
    ]


def honours(starts, sentences, limits):
    stories = [sentences[a:b] for a, b in pairwise([0, *starts, len(sentences)])]
    words = [sum(sentence.word_count for sentence in story) for story in stories]
    return (
        limits.stories in (None, len(stories))
        and min(words) >= (limits.min_words or 0)
        and max(words) <= (limits.max_words or np.inf)
        and min(s[-1].end - s[0].start for s in stories) >= (limits.min_seconds or 0)
    )


def score(starts, probabilities, counts):
    positions = np.cumsum([0, *counts])
    gains = logit(gather_peaks(np.array([0, *probabilities[1:]]), positions[:-1]))
    lengths = np.diff(positions[[0, *starts, len(counts)]])
    bins = np.searchsorted(DURATIONS.edges, lengths, "right")
    return gains[list(starts)].sum() + np.array([*DURATIONS.scores, 0])[bins].sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_cut_is_the_best_of_all_that_honour_the_limits(seed):
    random = np.random.default_rng(seed)
    outcomes = set()
    for _ in range(100):
        counts = random.integers(0, 45, random.integers(1, 9)).tolist()
        sentences, probabilities = sentences_of(counts), random.random(len(counts)) ** 2
        wanted = {
            "min_words": int(random.integers(1, 40)),
            "max_words": int(random.integers(40, 120)),
            "min_seconds": float(random.integers(1, 25)),
            "stories": int(random.integers(1, 5)),
        }
        limits = Limits(**{key: value for key, value in wanted.items() if random.random() < 0.4})
        gaps = range(1, len(counts))
        every_cut = (cut for size in range(len(counts)) for cut in combinations(gaps, size))
        allowed = [cut for cut in every_cut if honours(cut, sentences, limits)]
        decoder = GapDecoder(durations=DURATIONS)
        outcomes.add(bool(allowed))
        if not allowed:
            with pytest.raises(InputError, match=r"no cut|cannot make"):
                decoder.decode(probabilities, sentences, limits)
            continue
        found = tuple(decoder.decode(probabilities, sentences, limits).starts)
        assert found in allowed
        best = max(score(cut, probabilities, counts) for cut in allowed)
        assert score(found, probabilities, counts) == pytest.approx(best)
    assert outcomes == {True, False}


def test_doubt_between_neighbours_makes_one_boundary():
    probabilities = np.array([0, 0, 0, 0, 0.25, 0.35, 0.2, 0, 0, 0])
    cut = GapDecoder().decode(probabilities, sentences_of([15] * 10), Limits())
    assert cut.starts == [5]
    assert cut.confidences == pytest.approx([0.8])


def test_two_sure_neighbours_stay_two():
    probabilities = np.array([0, 0, 0, 0.9, 0.8, 0, 0])
    assert GapDecoder().decode(probabilities, sentences_of([20] * 7), Limits()).starts == [3, 4]


def test_higher_sensitivity_never_finds_fewer_stories():
    probabilities = np.random.default_rng(0).random(300) ** 8
    sentences = sentences_of([18] * 300)
    counts = [
        len(GapDecoder(0.5, DURATIONS).decode(probabilities, sentences, limits).starts)
        for limits in (Limits(sensitivity=value) for value in (0, 0.3, 0.5, 0.7, 1))
    ]
    assert counts == sorted(counts)
    assert counts[0] < counts[2] < counts[-1]


def test_a_story_mark_tips_a_doubtful_gap():
    sentences = sentences_of([20] * 9)
    probabilities = np.full(9, 0.03)
    assert GapDecoder().decode(probabilities, sentences, Limits()).starts == []
    sentences[4] = Sentence(sentences[4].text, story_mark=True)
    assert GapDecoder().decode(probabilities, sentences, Limits()).starts == [4]


def test_a_count_of_stories_takes_the_surest_of_many_sure_boundaries():
    probabilities = np.zeros(130)
    boundaries = np.arange(10, 130, 10)
    probabilities[boundaries] = 0.9
    probabilities[boundaries + 1] = 0.11 + 0.01 * np.array([1, 2, 3, 9, 4, 5, 10, 6, 7, 11, 8, 12])
    sentences = sentences_of([20] * 130)
    every = GapDecoder().decode(probabilities, sentences, Limits())
    assert len(set(np.round(every.confidences, 4))) == 12
    five = GapDecoder().decode(probabilities, sentences, Limits(stories=5))
    assert five.starts == [40, 70, 100, 120]


def test_seconds_need_times():
    with pytest.raises(InputError, match="needs a time"):
        GapDecoder().decode(np.zeros(2), [Sentence("a"), Sentence("b")], Limits(min_seconds=1))


def test_too_many_states_are_refused():
    with pytest.raises(InputError, match="past the limit"):
        GapDecoder().decode(np.zeros(9000), [Sentence("a")] * 9000, Limits(stories=8000))


@pytest.mark.parametrize(
    "wrong",
    [
        {"min_words": -1},
        {"max_words": 0},
        {"stories": 1.5},
        {"min_seconds": float("nan")},
        {"sensitivity": 1.1},
        {"min_words": 9, "max_words": 8},
    ],
)
def test_a_senseless_limit_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        Limits(**wrong)
