"""Stories from a probability for each gap: gather the peaks, then find the best chain of them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.cut import TOLERANCE_WORDS, Cut
from storyseam.decoding.durations import Durations, best_path
from storyseam.errors import InputError
from storyseam.options import Limits
from storyseam.scorer import Floats
from storyseam.transcript import Sentence

#: A model that doubts where a hand-over ends spreads one boundary over about this many words.
PEAK_WORDS = 30
#: With ``stories``, the decoder keeps a number for each sentence and count of stories.
MOST_STATES = 25_000_000
_FAINTEST_PEAK = 0.02
# In CNN's captions, ``>>>`` stands at two boundaries in three, and at one other gap in seventy.
_MARK_LIKELIHOOD_RATIO = 45


@dataclass(frozen=True)
class GapDecoder:
    """Its fields are stored with a model, as the ``decoder`` of its settings."""

    threshold: float = 0.5
    durations: Durations = field(default_factory=Durations)
    #: A logistic regression on ``confidence_features``, with the intercept last.
    calibration: Sequence[float] = (0.0, 1.0, 0.0)

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "GapDecoder":
        durations = Durations(**settings["durations"])
        return cls(settings["threshold"], durations, settings["calibration"])

    def to_settings(self) -> dict[str, Any]:
        return {"kind": "gaps"} | asdict(self)

    def decode(self, probabilities: Floats, sentences: Sequence[Sentence], limits: Limits) -> Cut:
        """The best cut that honours ``limits``; an ``InputError`` if there is none."""
        words = np.cumsum([0, *(sentence.word_count for sentence in sentences)])
        inner = _with_marks(probabilities, sentences)
        peaks = gather_peaks(inner, words[:-1])
        # The tails are clipped, so that 0 and 1 still mean "fewest" and "most".
        bias = 1.5 * logit(np.clip(limits.sensitivity, 0.01, 0.99)) - logit(self.threshold)
        gains = np.concatenate([[0], logit(peaks[1:]) + bias, [0]])

        points = np.arange(len(gains))
        if limits.stories is None and limits.max_words is None:
            # Nothing forces a cut, so one that gains nothing is never made.
            points = np.concatenate([[0], np.flatnonzero(gains > 0), points[-1:]])
        stories = None if limits.stories is None else int(limits.stories)
        _check_count(stories, len(sentences))
        earliest, latest = _origins(points, words, sentences, limits)
        path = best_path(gains[points], words[points], earliest, latest, self.durations, stories)
        if path is None:
            raise InputError(_impossible(limits, words))

        starts = points[path]
        features = confidence_features(inner, peaks, words[:-1], starts)
        logits = features @ self.calibration[:-1] + self.calibration[-1]
        confidences = 1 / (1 + np.exp(-logits))
        return Cut(starts.tolist(), confidences.tolist(), np.concatenate([[1], inner[1:]]))


def logit(probability: Any) -> Any:
    capped = _softly_capped(np.maximum(probability, 1e-9), 0.995)
    return np.log(capped / (1 - capped))


def _softly_capped(mass: Any, knee: float) -> Any:
    """A peak can gather more than 1. Past the knee it still rises, so that sure ones rank."""
    excess = np.maximum(mass - knee, 0)
    return np.minimum(mass, knee) + 0.8 * (1 - knee) * excess / (excess + 0.1)


def gather_peaks(probabilities: Floats, positions: NDArray) -> Floats:
    """From the highest down, each gap takes the probability within ``PEAK_WORDS`` of it.

    Those that gave theirs away keep a tenth, so that they still rank when a limit needs a cut.
    """
    left = probabilities.copy()
    gathered = probabilities / 10
    firsts = np.searchsorted(positions, positions - PEAK_WORDS)
    ends = np.searchsorted(positions, positions + PEAK_WORDS, "right")
    candidates = np.flatnonzero(probabilities >= _FAINTEST_PEAK)
    for gap in candidates[np.argsort(-probabilities[candidates], kind="stable")].tolist():
        if left[gap]:
            near = slice(firsts[gap], ends[gap])
            # A neighbour that is more likely than not is a boundary of its own.
            taken = left[near] < 0.5
            taken[gap - near.start] = True
            gathered[gap] = left[near][taken].sum()
            left[near][taken] = 0
    return np.where(left > 0, left, gathered)


def confidence_features(
    probabilities: Floats, peaks: Floats, positions: NDArray, starts: NDArray
) -> Floats:
    """For each start, the log odds of its own peak, and of any boundary within the tolerance."""
    totals = np.cumsum([0, *probabilities])
    firsts = np.searchsorted(positions, positions[starts] - TOLERANCE_WORDS)
    ends = np.searchsorted(positions, positions[starts] + TOLERANCE_WORDS, "right")
    near = totals[ends] - totals[firsts]
    return np.stack([logit(_softly_capped(mass, 0.97)) for mass in (peaks[starts], near)], axis=-1)


def _with_marks(probabilities: Floats, sentences: Sequence[Sentence]) -> Floats:
    """The probabilities with ``>>>`` counted in, and with none at the transcript's start."""
    inner = np.array(probabilities, float)
    marked = [index for index, sentence in enumerate(sentences) if sentence.story_mark]
    # A captioner sees the pictures too, so the text alone may never rule a mark out.
    raised = np.maximum(inner[marked], _FAINTEST_PEAK) * _MARK_LIKELIHOOD_RATIO
    inner[marked] = raised / (raised + 1 - inner[marked])
    inner[0] = 0
    return inner


def _origins(
    points: NDArray, words: NDArray, sentences: Sequence[Sentence], limits: Limits
) -> tuple[NDArray, NDArray]:
    """For each point, the range of points at which a story that ends there may begin."""
    at = words[points].astype(float)
    earliest = np.searchsorted(at, at - (limits.max_words or np.inf))
    latest = np.searchsorted(at, at - (limits.min_words or 0), "right")
    latest = np.minimum(latest, np.arange(len(points)))
    if limits.min_seconds:
        starts = np.array([sentence.start for sentence in sentences], float)
        if np.isnan(starts).any():
            raise InputError("min_seconds needs a time for every sentence. Use min_words instead.")
        ends = np.fmax(np.array([sentence.end for sentence in sentences], float), starts)
        # Where times run backwards, these count a story as shorter than it is, never longer.
        starts, ends = np.maximum.accumulate(starts), np.minimum.accumulate(ends[::-1])[::-1]
        deadlines = ends[points[1:] - 1] - limits.min_seconds + 1e-9
        latest[1:] = np.minimum(
            latest[1:], np.searchsorted(starts[points[:-1]], deadlines, "right")
        )
    return earliest, latest


def _check_count(stories: int | None, sentences: int) -> None:
    if stories is not None and stories > sentences:
        raise InputError(f"{sentences} sentences cannot make {stories} stories. Ask for fewer.")
    if stories is not None and stories * sentences > MOST_STATES:
        raise InputError(
            f"{stories} stories times {sentences} sentences is past the limit of {MOST_STATES:,}. "
            "Use sensitivity instead of a number of stories, or split the transcript."
        )


def _impossible(limits: Limits, words: NDArray) -> str:
    asked = ", ".join(
        f"{name} {value:g}"
        for name, value in asdict(limits).items()
        if value and name != "sensitivity"
    )
    return (
        f"no cut between sentences honours {asked}: there are {words[-1]} words in "
        f"{len(words) - 1} sentences, and the longest has {np.diff(words).max()}. Relax a limit."
    )
