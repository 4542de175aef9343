"""Measures of a segmentation. Boundary lists ascend, and leave out a transcript's two ends."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

BOOTSTRAP_SAMPLES = 1000
#: In units. A transcript no longer than this has no window, and so no window error.
NARROWEST_WINDOW = 2


@dataclass(frozen=True, slots=True)
class Counts:
    """Counts add up over transcripts; the rates come last.

    A rate with nothing to divide by is 1 when there was no error of either kind, and 0 otherwise.
    """

    hits: int = 0
    false_alarms: int = 0
    misses: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.hits + other.hits,
            self.false_alarms + other.false_alarms,
            self.misses + other.misses,
        )

    @property
    def precision(self) -> float:
        return self._rate(self.false_alarms)

    @property
    def recall(self) -> float:
        return self._rate(self.misses)

    @property
    def f1(self) -> float:
        return self._rate((self.false_alarms + self.misses) / 2)

    def _rate(self, errors: float) -> float:
        if not self.hits:
            return float(not self.false_alarms and not self.misses)
        return self.hits / (self.hits + errors)


def matched_predictions(
    reference: Sequence[float], predicted: Sequence[float], tolerance: float
) -> list[bool]:
    """For each prediction, whether a maximum one-to-one matching pairs it with a true boundary.

    Pairing from the left is optimal; pairing the nearest first is not.
    """
    matched = []
    front = 0
    for position in predicted:
        while front < len(reference) and reference[front] < position - tolerance:
            front += 1
        hit = front < len(reference) and bool(reference[front] <= position + tolerance)
        matched.append(hit)
        front += hit
    return matched


def match_boundaries(
    reference: Sequence[float], predicted: Sequence[float], tolerance: float
) -> Counts:
    """Count the boundaries that pair off, one to one, no more than ``tolerance`` apart."""
    hits = sum(matched_predictions(reference, predicted, tolerance))
    return Counts(hits, len(predicted) - hits, len(reference) - hits)


def f1_interval(*corpora: Sequence[Counts]) -> tuple[float, float]:
    """A 95% bootstrap interval of the pooled F1, from one ``Counts`` for each transcript.

    For several corpora, it is of the mean of theirs.
    """
    generator = np.random.default_rng(0)

    def resampled(counts: Sequence[Counts]) -> list[float]:
        table = np.array([(c.hits, c.false_alarms, c.misses) for c in counts], int).reshape(-1, 3)
        samples = (generator.choice(table, len(table)) for _ in range(BOOTSTRAP_SAMPLES))
        return [Counts(*sample.sum(axis=0)).f1 for sample in samples]

    low, high = np.quantile(np.mean([*map(resampled, corpora)], axis=0), [0.025, 0.975])
    return float(low), float(high)


def paired_bootstrap(first: Sequence[Counts], second: Sequence[Counts]) -> tuple[float, float]:
    """How far the first pooled F1 is above the second, and the two-sided p of no difference.

    Both have one ``Counts`` for each of the same transcripts, which are resampled together.
    """
    pairs = np.array([(astuple(a), astuple(b)) for a, b in zip(first, second, strict=True)])

    def difference(sample: NDArray) -> float:
        ours, theirs = sample.sum(axis=0).tolist()
        return Counts(*ours).f1 - Counts(*theirs).f1

    generator = np.random.default_rng(0)
    samples = np.array(
        [difference(generator.choice(pairs, len(pairs))) for _ in range(BOOTSTRAP_SAMPLES)]
    )
    p = 2 * min(np.mean(samples <= 0), np.mean(samples >= 0))
    # Resampling n transcripts cannot show more than that all n agree.
    return difference(pairs), float(np.clip(p, 0.5 ** (len(pairs) - 1), 1))


def pk(reference: Sequence[int], predicted: Sequence[int], length: int) -> float:
    """The share of windows in which only one side has a boundary (Beeferman et al., 1999).

    Boundaries are the indexes, among ``length`` units, of those that begin a segment.
    """
    true, found = _boundaries_per_window(reference, predicted, length)
    return int(np.count_nonzero((true > 0) != (found > 0))) / max(len(true), 1)


def window_diff(reference: Sequence[int], predicted: Sequence[int], length: int) -> float:
    """The share of windows whose numbers of boundaries differ (Pevzner and Hearst, 2002)."""
    true, found = _boundaries_per_window(reference, predicted, length)
    return int(np.count_nonzero(true != found)) / max(len(true), 1)


def _boundaries_per_window(
    reference: Sequence[int], predicted: Sequence[int], length: int
) -> NDArray[np.intp]:
    # Half the mean true segment, with halves rounded to even, as segeval has it.
    width = max(NARROWEST_WINDOW, round(length / (2 * (len(reference) + 1))))
    units = np.arange(length)
    segments = np.array([np.searchsorted(side, units, "right") for side in (reference, predicted)])
    return segments[:, width:] - segments[:, :-width]


@dataclass(frozen=True, slots=True)
class ReliabilityBin:
    """One point of a reliability plot."""

    #: The mean confidence of the predictions in the bin.
    confidence: float
    #: The share of them that were right.
    accuracy: float
    count: int


def reliability_bins(
    confidences: Sequence[float], correct: Sequence[bool], bins: int = 10
) -> list[ReliabilityBin]:
    """Group predictions into bins of equal width by confidence, leaving out the empty ones."""
    claimed, right = np.array(confidences, float), np.array(correct, bool)
    places = np.minimum((claimed * bins).astype(int), bins - 1)
    members = (places == place for place in np.unique(places))
    return [
        ReliabilityBin(float(claimed[rows].mean()), float(right[rows].mean()), int(rows.sum()))
        for rows in members
    ]


def calibration_error(
    confidences: Sequence[float], correct: Sequence[bool], bins: int = 10
) -> float:
    """Expected calibration error: how far confidence is from accuracy, by bin, weighted by size."""
    points = reliability_bins(confidences, correct, bins)
    distance = sum(point.count * abs(point.confidence - point.accuracy) for point in points)
    return distance / max(len(confidences), 1)
