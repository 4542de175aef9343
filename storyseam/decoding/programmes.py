"""One model for bulletins and for talk: tell which a transcript is, and decode it to suit."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from storyseam.decoding.gaps import GapDecoder
from storyseam.decoding.grain import count_bias, length_bias
from storyseam.scorer import Floats

#: Of the boundaries that the model expects, the share that are changes of news story. Up to the
#: first, a transcript is talk, and from the second it is a bulletin, however long its interviews.
_NEWS_SHARES = (0.2, 0.4)
#: A chapter's start is less sharp than a story's, so its peak is wider.
NEWS = GapDecoder(0.45, by_count=True)
TALK = GapDecoder(0.25, peak_words=50, centring=0.5, by_count=True)


def news_weight(changes: Floats, news: Floats) -> float:
    """From 0 for talk to 1 for a bulletin. ``news`` is the chance that a change is of story."""
    return weight_of_share(float(changes[1:] @ news[1:]) / max(changes[1:].sum(), 1e-9))


def weight_of_share(share: float) -> float:
    return float(np.interp(share, _NEWS_SHARES, (0, 1)))


def blended(changes: Floats, news: Floats, weight: float, words: int | None) -> Floats:
    """The probability of a boundary at each gap, in a programme of that kind and length.

    ``words`` is None for a part of a programme.
    """
    chapters = changes
    if words is not None:
        chapters = _raised(chapters, length_bias(words))
        chapters = _raised(chapters, count_bias(chapters[1:].sum(), words))
    return weight * changes * news + (1 - weight) * chapters


def _raised(probabilities: Floats, log_odds: float) -> Floats:
    raised = probabilities * np.exp(log_odds)
    return raised / (raised + 1 - probabilities)


@dataclass(frozen=True)
class ProgrammeDecoders:
    """Stored as ``programmes``, inside the ``gaps`` decoder that older clients use."""

    news: GapDecoder = NEWS
    talk: GapDecoder = TALK

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "ProgrammeDecoders":
        return cls(*(GapDecoder.from_settings(settings[name]) for name in ("news", "talk")))

    def to_settings(self) -> dict[str, Any]:
        return asdict(self)

    def between(self, weight: float) -> GapDecoder:
        def mixed(name: str) -> Any:
            news, talk = np.array(getattr(self.news, name)), np.array(getattr(self.talk, name))
            return (weight * news + (1 - weight) * talk).tolist()

        numbers = ("threshold", "calibration", "peak_words", "centring")
        nearer = self.news if weight >= 0.5 else self.talk
        return replace(nearer, **{name: mixed(name) for name in numbers})
