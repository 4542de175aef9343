"""Decide on boundaries at the edge of what has been heard, with no way back.

A gap is announced once enough words follow it, and the higher its peak, the fewer are enough. So
sure boundaries come early, and doubtful ones use all of the delay.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.by_settings import decoder_of
from storyseam.decoding.gaps import GapDecoder, confidence_features, logit, with_marks
from storyseam.decoding.programmes import ProgrammeDecoders, blended, weight_of_share
from storyseam.decoding.topics import decode_topics
from storyseam.scorer import NEWS_SCORES, Floats, Scores
from storyseam.transcript import Sentence

#: With fewer words after it, a gap is often taken for its neighbour.
_LEAST_LAG = 42
#: Scores hardly change once this many words follow.
_SETTLED_LAG = 100
#: By delay, log odds added to the threshold: a gap gets several looks, and needs only one to pass.
_MARGINS = {30: 1.0, _SETTLED_LAG: 0.25}
#: A boundary that shows only after its delay goes to the next open gap, if that is this near.
_LATE_WORDS = 45


@dataclass(frozen=True)
class Gaps:
    """The gap before each sentence of a window, whatever model scored it."""

    probabilities: Floats
    positions: NDArray
    decoder: GapDecoder

    def peaks(self, first_open: int, boundary: int, min_words: int) -> Floats:
        """-1 before word ``first_open``. The last boundary keeps what lies near it."""
        lengths = self.positions - boundary
        is_allowed = lengths >= max(min_words, 1)
        is_own = (lengths > self.decoder.peak_words) | (self.probabilities >= 0.5) | (boundary == 0)
        is_open = is_allowed & (self.positions >= first_open)
        own = self.probabilities * (is_allowed & is_own)
        left = own * is_open
        if is_open.any():
            first = is_open.argmax()
            near = np.searchsorted(self.positions, self.positions[first] - _LATE_WORDS)
            left[first] = min(own[near : first + 1].sum(), max(own[first], 0.99))
        return np.where(is_open, self.decoder.peaks(left, self.positions), -1)

    def lags(self, peaks: Floats, delay: int, sensitivity: float) -> Floats:
        """How many words must follow each gap before it is announced; infinite if it is too low."""
        bias = 1.5 * logit(np.clip(sensitivity, 0.01, 0.99))
        margin = np.interp(delay, list(_MARGINS), list(_MARGINS.values()))
        threshold = 1 / (1 + np.exp(bias - margin - logit(self.decoder.threshold)))
        settled = min(delay, _SETTLED_LAG)
        least = min(_LEAST_LAG, settled * 0.6)
        return np.interp(peaks, [threshold, 1], [settled, least], left=np.inf)

    def confidence(self, peaks: Floats, gap: int) -> float:
        features = confidence_features(self.probabilities, peaks, self.positions, np.array([gap]))
        *weights, intercept = self.decoder.calibration
        return float(1 / (1 + np.exp(-(features[0] @ weights + intercept))))


def gaps_of(
    scores: Scores, sentences: Sequence[Sentence], positions: NDArray, usual: Floats
) -> Gaps:
    """``usual`` is ``programme_means`` over the feed's last few thousand words."""
    settings = decoder_of(scores, "gaps", "topics")
    if settings["kind"] == "topics":
        # Forward-backward over a window that ends at the present is fixed-lag smoothing.
        share = settings["adaptation"]
        priors = (1 - share) * np.array(settings["priors"]) + share * usual
        words = [sentence.word_count for sentence in sentences]
        cut = decode_topics(scores.values, priors, words, settings["stay"], settings["scale"])
        changes, decoder = cut.probabilities, GapDecoder()
    elif _tells_news(scores):
        weight = weight_of_share(usual[1] / max(usual[0], 1e-9))
        news = scores.extras[NEWS_SCORES][:, 1]
        changes = blended(scores.values[:, 1], news, weight, None)
        decoder = ProgrammeDecoders.from_settings(settings["programmes"]).between(weight)
    else:
        changes, decoder = scores.values[:, 1], GapDecoder.from_settings(settings)
    return Gaps(with_marks(changes, sentences), positions, decoder)


def programme_means(scores: Scores) -> Floats:
    """What a decoder of whole transcripts averages over all of one."""
    if not _tells_news(scores):
        return scores.values.mean(axis=0)
    changes, news = scores.values[1:, 1], scores.extras[NEWS_SCORES][1:, 1]
    return np.array([changes.sum(), changes @ news]) / len(scores.values)


def _tells_news(scores: Scores) -> bool:
    return "programmes" in scores.settings["decoder"] and NEWS_SCORES in scores.extras
