"""Decide on boundaries at the edge of what has been heard, with no way back.

A gap is announced when its peak passes a bar, which falls from certainty to the model's threshold
as more words follow the gap. So sure boundaries come early, and doubtful ones use all of the delay.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.by_settings import decoder_of
from storyseam.decoding.gaps import (
    PEAK_WORDS,
    GapDecoder,
    confidence_features,
    gather_peaks,
    logit,
    with_marks,
)
from storyseam.decoding.topics import decode_topics
from storyseam.scorer import Floats, Scores
from storyseam.transcript import Sentence

#: With fewer words after it, a gap is often taken for its neighbour.
_LEAST_AGE = 20
#: Scores hardly change once this many words follow.
_SETTLED_AGE = 100
#: In log odds. A gap gets several looks, and needs only one to pass.
_MARGIN = 0.25


@dataclass(frozen=True)
class Gaps:
    """The gap before each sentence of a window, whatever model scored it."""

    probabilities: Floats
    positions: NDArray
    decoder: GapDecoder

    def peaks(self, first_open: int, boundary: int) -> Floats:
        """For the gaps from word ``first_open`` on. The last boundary keeps what lies near it."""
        is_own = (self.positions - boundary > PEAK_WORDS) | (self.probabilities >= 0.5)
        is_open = self.positions >= max(first_open, boundary + 1)
        left = self.probabilities * (is_open & (is_own | (boundary == 0)))
        return np.where(is_open, gather_peaks(left, self.positions), -1)

    def passing(self, peaks: Floats, ages: NDArray, delay: float, sensitivity: float) -> NDArray:
        """The gaps to announce, of which ``ages`` words have been heard."""
        bias = 1.5 * logit(np.clip(sensitivity, 0.01, 0.99))
        threshold = 1 / (1 + np.exp(bias - _MARGIN - logit(self.decoder.threshold)))
        settled = min(delay, _SETTLED_AGE)
        least = min(_LEAST_AGE, settled / 3)
        bars = np.interp(ages, [least, settled], [1, threshold], left=np.inf)
        return np.flatnonzero(peaks >= bars)

    def confidence(self, peaks: Floats, gap: int) -> float:
        features = confidence_features(self.probabilities, peaks, self.positions, np.array([gap]))
        *weights, intercept = self.decoder.calibration
        return float(1 / (1 + np.exp(-(features[0] @ weights + intercept))))


def gaps_of(
    scores: Scores, sentences: Sequence[Sentence], positions: NDArray, usual: Floats
) -> Gaps:
    """``usual`` is ``programme_means`` over the feed's last few thousand words."""
    settings = decoder_of(scores, "gaps", "topics")
    if settings["kind"] == "gaps":
        changes, decoder = scores.values[:, 1], GapDecoder.from_settings(settings)
    else:
        # Forward-backward over a window that ends at the present is fixed-lag smoothing.
        share = settings["adaptation"]
        priors = (1 - share) * np.array(settings["priors"]) + share * usual
        words = [sentence.word_count for sentence in sentences]
        cut = decode_topics(scores.values, priors, words, settings["stay"], settings["scale"])
        changes, decoder = cut.probabilities, GapDecoder()
    return Gaps(with_marks(changes, sentences), positions, decoder)


def programme_means(scores: Scores) -> Floats:
    """What a decoder of whole transcripts averages over all of one."""
    return scores.values.mean(axis=0)
