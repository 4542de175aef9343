"""Decide on boundaries at the edge of what has been heard, with no way back.

A gap is announced once enough words follow it, and the higher its peak, the fewer are enough. So
sure boundaries come early, and doubtful ones use all of the delay.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.by_settings import decode_topic_scores, decoder_of, tells_news
from storyseam.decoding.counts import sensitivity_bias
from storyseam.decoding.gaps import GapDecoder, logit, with_marks
from storyseam.decoding.programmes import ProgrammeDecoders, blended, weight_of_share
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
        bias = sensitivity_bias(peaks, sensitivity, by_count=False)
        margin = np.interp(delay, list(_MARGINS), list(_MARGINS.values()))
        threshold = 1 / (1 + np.exp(bias - margin - logit(self.decoder.threshold)))
        settled = min(delay, _SETTLED_LAG)
        least = min(_LEAST_LAG, settled * 0.6)
        return np.interp(peaks, [threshold, 1], [settled, least], left=np.inf)

    def confidence(self, peaks: Floats, gap: int) -> float:
        starts = np.array([gap])
        return float(self.decoder.confidences(self.probabilities, peaks, self.positions, starts)[0])


def gaps_of(
    scores: Scores, sentences: Sequence[Sentence], positions: NDArray, usual: Floats
) -> Gaps:
    """``usual`` is ``programme_means`` over the feed's last few thousand words."""
    settings = decoder_of(scores, "gaps", "topics")
    if settings["kind"] == "topics":
        # Forward-backward over a window that ends at the present is fixed-lag smoothing.
        cut = decode_topic_scores(scores.values, sentences, settings, usual)
        changes, decoder = cut.probabilities, GapDecoder()
    elif tells_news(scores, settings):
        weight = weight_of_share(usual[1] / max(usual[0], 1e-9))
        news = scores.extras[NEWS_SCORES][:, 1]
        changes = blended(scores.values[:, 1], news, weight, None)
        decoder = ProgrammeDecoders.from_settings(settings["programmes"]).between(weight)
    else:
        changes, decoder = scores.values[:, 1], GapDecoder.from_settings(settings)
    return Gaps(with_marks(changes, sentences), positions, decoder)


def programme_means(scores: Scores) -> Floats:
    """What a decoder of whole transcripts averages over all of one."""
    if not tells_news(scores, scores.settings["decoder"]):
        return scores.values.mean(axis=0)
    changes, news = scores.values[1:, 1], scores.extras[NEWS_SCORES][1:, 1]
    return np.array([changes.sum(), changes @ news]) / len(scores.values)
