from itertools import product

import numpy as np
import pytest

from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.decoding.topics import decode_topics
from storyseam.errors import InputError


def every_path(posteriors, priors, stay, scale):
    """Where each sequence of topics changes, and its probability."""
    sentences, topics = posteriors.shape
    paths = np.array(list(product(range(topics), repeat=sentences)))
    changes = np.diff(paths, prepend=paths[:, :1]) != 0
    weights = ((posteriors / priors) ** scale)[np.arange(sentences), paths].prod(axis=1)
    weights *= np.where(changes[:, 1:], (1 - stay) / (topics - 1), stay).prod(axis=1)
    return changes, weights / weights.sum()


@pytest.mark.parametrize("stay", [0.02, 0.3, 0.8, 0.99])
def test_decoding_equals_brute_force(stay):
    rng = np.random.default_rng(0)
    for _ in range(100):
        sentences, topics = rng.integers(1, 7), rng.integers(2, 5)
        posteriors = rng.dirichlet([0.4] * topics, sentences)
        posteriors[rng.random(posteriors.shape) < 0.15] = 0
        posteriors[~posteriors.any(axis=1), 0] = 1
        priors, scale = rng.dirichlet([3] * topics), rng.choice([0.5, 1, 2])
        word_counts = rng.choice([0, 10, 25, 50, 51], sentences).tolist()

        cut = decode_topics(posteriors, priors, word_counts, stay, scale)

        changes, weights = every_path(posteriors, priors, stay, scale)
        assert cut.starts == np.flatnonzero(changes[weights.argmax()]).tolist()
        assert cut.probabilities == pytest.approx([1, *(weights @ changes)[1:]], abs=1e-7)
        positions = np.cumsum([0, *word_counts[:-1]])
        near = [abs(positions - positions[start]) <= TOLERANCE_WORDS for start in cut.starts]
        expected = [weights @ changes[:, gaps].any(axis=1) for gaps in near]
        assert cut.confidences == pytest.approx(expected, abs=1e-7)


def test_one_topic_is_one_story():
    cut = decode_topics(np.ones((3, 1)), [1.0], [5, 5, 5])
    assert (cut.starts, cut.confidences, cut.probabilities.tolist()) == ([], [], [1, 0, 0])


def test_a_topic_with_no_prior_is_left_out():
    posteriors = np.array([[0.9, 0.01, 0.09]] * 2 + [[0.01, 0.9, 0.09]] * 2)
    cut = decode_topics(posteriors, [0.5, 0.5, 0], [60] * 4)
    assert cut.starts == [2]
    assert cut.confidences == decode_topics(posteriors[:, :2], [0.5, 0.5], [60] * 4).confidences


def test_a_sentence_with_no_posterior_says_nothing():
    cut = decode_topics(np.array([[1.0, 0], [0, 0], [0, 1]]), [0.5, 0.5], [10] * 3)
    assert cut.probabilities == pytest.approx([1, 0.5, 0.5])
    assert cut.confidences == pytest.approx([1])


def test_long_and_certain_input_does_not_underflow():
    topics = np.arange(5000) // 10 % 150
    posteriors = np.eye(150, dtype=np.float32)[topics]
    cut = decode_topics(posteriors, np.full(150, 1 / 150), [20] * 5000, scale=20)
    assert cut.starts == list(range(10, 5000, 10))
    assert cut.probabilities == pytest.approx((np.arange(5000) % 10 == 0) * 1.0, abs=1e-6)
    assert cut.confidences == pytest.approx([1] * 499)


@pytest.mark.parametrize("stay", [0, 1, float("nan")])
def test_stay_must_leave_both_moves_possible(stay):
    with pytest.raises(InputError, match="stay is"):
        decode_topics(np.eye(2), [0.5, 0.5], [1, 1], stay)
