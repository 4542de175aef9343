"""How ``sensitivity`` and ``target_seconds`` move the number of stories.

A gap's gain is the log odds of its peak less those of the threshold, so a cut needs a positive one.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.durations import Durations
from storyseam.scorer import Floats
from storyseam.transcript import Sentence
from storyseam.words import count_words

#: The pace of speech, for a transcript that has no times.
USUAL_WORDS_A_SECOND = 2.6
#: What a story loses for the square of its length's log ratio to the target.
_PULL = 2.0
#: Lengths from a sixteenth of the target to sixteen times it. Those beyond score as the ends do.
_RATIOS = 2 ** np.linspace(-4, 4, 33)


def word_counts(sentences: Sequence[Sentence]) -> NDArray:
    return np.fromiter((count_words(sentence.text) for sentence in sentences), int, len(sentences))


def sensitivity_bias(gains: Floats, sensitivity: float, by_count: bool) -> float:
    """With ``by_count``, the count changes by no more than a factor that ``sensitivity`` sets.

    In talk, peaks are all of middling height, so a small bias would halve or double their number.
    """
    # The tails are clipped, so that 0 and 1 still mean "fewest" and "most".
    clipped = min(max(sensitivity, 0.01), 0.99)
    log_odds = float(np.log(clipped / (1 - clipped)))
    if not by_count or not log_odds:
        return 1.5 * log_odds
    stories = (np.count_nonzero(gains > 0) + 1) * np.exp(0.75 * log_odds)
    lowest, highest = sorted([0, 2 * log_odds])
    return min(max(bias_for(gains, stories), lowest), highest)


def bias_for(gains: Floats, stories: float) -> float:
    """What leaves just enough of the gains positive for that many stories."""
    if not len(gains):
        return 0
    ranked = np.sort(gains)[::-1]
    ranked = np.concatenate([ranked[:1] + 1, ranked, ranked[-1:] - 1])
    cuts = int(np.clip(round(stories) - 1, 0, len(gains)))
    return -float(ranked[cuts] + ranked[cuts + 1]) / 2


def target_words(seconds: float, sentences: Sequence[Sentence], words: int) -> float:
    """The words that this transcript has in so many seconds."""
    times = [t for s in sentences for t in (s.start, s.end) if t is not None]
    duration = max(times) - min(times) if times else 0
    pace = words / duration if duration else USUAL_WORDS_A_SECOND
    return float(np.clip(seconds * pace, 1, 16 * max(words, 1)))


def around(words: float) -> tuple[Durations, float]:
    """A log-normal prior on a story's length, and a constant that every story adds to it."""
    scores = -_PULL * (np.log(_RATIOS) - np.log(_RATIOS[1] / _RATIOS[0]) / 2) ** 2
    floor = -_PULL * np.log(_RATIOS[-1]) ** 2
    return Durations(
        np.ceil(words * _RATIOS).astype(int).tolist(), (scores - floor).tolist()
    ), floor
