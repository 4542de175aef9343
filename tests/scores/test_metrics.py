import random
from itertools import pairwise

import pytest
import segeval

from storyseam.evaluation import metrics
from storyseam.evaluation.metrics import Counts, ReliabilityBin


def largest_matching(reference, predicted, tolerance):
    if not predicted:
        return 0
    first, *rest = predicted
    paired = [
        1 + largest_matching(reference[:index] + reference[index + 1 :], rest, tolerance)
        for index, position in enumerate(reference)
        if abs(position - first) <= tolerance
    ]
    return max([largest_matching(reference, rest, tolerance), *paired])


def masses(starts, length):
    return [end - start for start, end in pairwise([0, *starts, length])]


def test_counts_are_pooled_before_the_rates():
    total = Counts(1, 0, 0) + Counts(2, 1, 3)
    assert total == Counts(3, 1, 3)
    assert (total.precision, total.recall, total.f1) == (0.75, 0.5, 0.6)


@pytest.mark.parametrize(
    ("counts", "rate"), [(Counts(), 1), (Counts(misses=2), 0), (Counts(false_alarms=2), 0)]
)
def test_silence_scores_only_when_there_is_nothing_to_find(counts, rate):
    assert (counts.precision, counts.recall, counts.f1) == (rate, rate, rate)


@pytest.mark.parametrize(
    ("reference", "predicted", "counts"),
    [
        ([10, 13], [12, 15], Counts(2, 0, 0)),  # nearest first would find one
        ([10], [9, 11], Counts(1, 1, 0)),
        ([10, 20], [8, 23], Counts(1, 1, 1)),
    ],
)
def test_boundaries_pair_off_one_to_one(reference, predicted, counts):
    assert metrics.match_boundaries(reference, predicted, 2) == counts


def test_matching_equals_exhaustive_search():
    rng = random.Random(0)
    for _ in range(1000):
        reference, predicted = (sorted(rng.choices(range(30), k=rng.randint(0, 5))) for _ in "ab")
        tolerance = rng.randint(0, 6)
        best = largest_matching(reference, predicted, tolerance)
        assert metrics.match_boundaries(reference, predicted, tolerance) == Counts(
            best, len(predicted) - best, len(reference) - best
        )
        flags = metrics.matched_predictions(reference, predicted, tolerance)
        chosen = [position for position, flag in zip(predicted, flags, strict=True) if flag]
        assert largest_matching(reference, chosen, tolerance) == len(chosen) == best


def test_window_errors_of_a_known_case():
    assert metrics.pk([10, 20], [8, 15, 20], 30) == 0.36
    assert metrics.window_diff([10, 20], [8, 15, 20], 30) == 0.36


def test_window_errors_equal_segevals():
    rng = random.Random(0)
    for _ in range(500):
        length = rng.randint(3, 60)
        reference, predicted = (
            sorted(rng.sample(range(1, length), rng.randint(0, min(length - 1, 8)))) for _ in "ab"
        )
        hypothesis_first = masses(predicted, length), masses(reference, length)
        for ours, theirs in (metrics.pk, segeval.pk), (metrics.window_diff, segeval.window_diff):
            expected = float(theirs(*hypothesis_first))
            assert ours(reference, predicted, length) == pytest.approx(expected)


def test_window_errors_where_segeval_fails():
    assert metrics.window_diff([600], [], 1200) == pytest.approx(300 / 900)
    assert metrics.window_diff([1], [], 2) == metrics.pk([], [], 1) == 0


def test_calibration_error_weighs_bins_by_size():
    confidences, correct = [0.25, 0.25, 0.9, 1.0, 0.95], [True, False, True, True, True]
    assert metrics.reliability_bins(confidences, correct) == [
        ReliabilityBin(0.25, 0.5, 2),
        ReliabilityBin(pytest.approx(0.95), 1.0, 3),
    ]
    assert metrics.calibration_error(confidences, correct) == pytest.approx(0.65 / 5)
    assert metrics.calibration_error([], []) == 0


def test_honest_confidences_have_little_calibration_error():
    rng = random.Random(0)
    confidences = [rng.random() for _ in range(20_000)]
    correct = [rng.random() < confidence for confidence in confidences]
    assert metrics.calibration_error(confidences, correct) < 0.015
    squared = [confidence**2 for confidence in confidences]
    assert metrics.calibration_error(squared, correct) == pytest.approx(1 / 6, abs=0.015)


def test_interval_matches_the_binomial_one():
    low, high = metrics.f1_interval([Counts(1, 0, 0), Counts(0, 1, 1)] * 200)
    margin = 1.96 * (0.25 / 400) ** 0.5
    assert (low, high) == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.008)
    assert metrics.f1_interval([Counts(1, 1, 1)]) == (0.5, 0.5)


def test_pairing_finds_a_small_steady_gain_that_the_intervals_hide():
    worse = [Counts(hits, 20 - hits, 20 - hits) for hits in range(19)]
    better = [Counts(c.hits + 1, c.false_alarms - 1, c.misses - 1) for c in worse]
    assert metrics.f1_interval(better)[0] < metrics.f1_interval(worse)[1]
    assert metrics.paired_bootstrap(better, worse) == pytest.approx((0.05, 0), abs=1e-4)
    assert metrics.paired_bootstrap(worse, better)[0] == pytest.approx(-0.05)
    assert metrics.paired_bootstrap(worse, worse[::-1])[1] > 0.9
    assert metrics.paired_bootstrap(better[:2], worse[:2])[1] == 0.5
