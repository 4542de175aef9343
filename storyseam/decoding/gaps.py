"""Stories from a probability for each gap: gather the peaks, then find the best chain of them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding import counts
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
#: With ``target_seconds``, the best gaps that are weighed, for each story that is wanted.
_CANDIDATES = 10
# In CNN's captions, ``>>>`` stands at two boundaries in three, and at one other gap in seventy.
_MARK_LIKELIHOOD_RATIO = 45


@dataclass(frozen=True)
class GapDecoder:
    """Its fields are stored with a model, as the ``decoder`` of its settings."""

    threshold: float = 0.5
    durations: Durations = field(default_factory=Durations)
    #: A logistic regression on ``confidence_features``, with the intercept last.
    calibration: Sequence[float] = (0.0, 1.0, 0.0)
    #: See ``gather_peaks``.
    peak_words: float = PEAK_WORDS
    centring: float = 0.0
    #: See ``sensitivity_bias``.
    by_count: bool = False

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "GapDecoder":
        stored = {each.name: settings[each.name] for each in fields(cls) if each.name in settings}
        stored["durations"] = Durations(**stored["durations"])
        return cls(**stored)

    def to_settings(self) -> dict[str, Any]:
        return {"kind": "gaps"} | asdict(self)

    def decode(
        self,
        probabilities: Floats,
        sentences: Sequence[Sentence],
        limits: Limits,
        words: NDArray | None = None,
    ) -> Cut:
        """The best cut that honours ``limits``; an ``InputError`` if there is none.

        ``words`` has each sentence's count, if the caller has made them.
        """
        words = np.append(0, counts.word_counts(sentences) if words is None else words).cumsum()
        inner = with_marks(probabilities, sentences)
        peaks = self.peaks(inner, words[:-1])
        gains, durations = logit(peaks[1:]) - logit(self.threshold), self.durations
        # Unless something forces a cut, one that gains nothing is never made.
        least_gain = story_score = 0.0
        if limits.target_seconds:
            target = counts.target_words(limits.target_seconds, sentences, words[-1])
            gains += counts.bias_for(gains, words[-1] / target)
            durations, story_score = counts.around(target)
        gains += counts.sensitivity_bias(gains, limits.sensitivity, self.by_count)
        if limits.target_seconds:
            least_gain = -counts.bias_for(gains, _CANDIDATES * (int(np.sum(gains > 0)) + 1))
        forced = limits.stories is not None or limits.max_words is not None
        points = np.array([0, *np.flatnonzero(forced | (gains > least_gain)) + 1, len(sentences)])
        gains = np.concatenate([[0], gains + story_score, [0]])

        stories = None if limits.stories is None else int(limits.stories)
        _check_count(stories, len(sentences))
        earliest, latest = _origins(points, words, sentences, limits)
        search = partial(best_path, gains[points], words[points])
        path = None
        if limits.target_seconds:
            # The prior ends at its last edge, so a longer story is the last resort.
            within = np.searchsorted(words[points], words[points] - durations.edges[-1])
            within = np.maximum(earliest, np.minimum(within, latest - 1))
            path = search(within, latest, durations, stories)
        if path is None:
            path = search(earliest, latest, durations, stories)
        if path is None:
            raise InputError(_impossible(limits, words))

        starts = points[path]
        confidences = self.confidences(inner, peaks, words[:-1], starts)
        return Cut(starts.tolist(), confidences.tolist(), np.concatenate([[1], inner[1:]]))

    def peaks(self, probabilities: Floats, positions: NDArray) -> Floats:
        return gather_peaks(probabilities, positions, self.peak_words, self.centring)

    def confidences(
        self, probabilities: Floats, peaks: Floats, positions: NDArray, starts: NDArray
    ) -> Floats:
        features = confidence_features(probabilities, peaks, positions, starts)
        logits = features @ self.calibration[:-1] + self.calibration[-1]
        return 1 / (1 + np.exp(-logits))


def logit(probability: Any) -> Any:
    capped = _softly_capped(np.maximum(probability, 1e-9), 0.995)
    return np.log(capped / (1 - capped))


def _softly_capped(mass: Any, knee: float) -> Any:
    """A peak can gather more than 1. Past the knee it still rises, so that sure ones rank."""
    excess = np.maximum(mass - knee, 0)
    return np.minimum(mass, knee) + 0.8 * (1 - knee) * excess / (excess + 0.1)


def gather_peaks(
    probabilities: Floats, positions: NDArray, reach: float = PEAK_WORDS, centring: float = 0
) -> Floats:
    """From the highest down, each gap takes the probability within ``reach`` words of it.

    A gap's height counts ``centring`` times all that is within its reach. Those that gave theirs
    away keep a tenth, so that they still rank when a limit needs a cut.
    """
    left = probabilities.tolist()  # A reach holds too few gaps for arrays to pay.
    gathered = probabilities / 10
    firsts = np.searchsorted(positions, positions - reach)
    ends = np.searchsorted(positions, positions + reach, "right")
    totals = np.concatenate([[0], np.cumsum(probabilities)])
    heights = probabilities + centring * (totals[ends] - totals[firsts])
    candidates = np.flatnonzero(heights >= _FAINTEST_PEAK)
    order = candidates[np.argsort(-heights[candidates], kind="stable")]
    for gap, first, end in np.column_stack([order, firsts[order], ends[order]]).tolist():
        if left[gap]:
            total = 0.0
            for near in range(first, end):
                # A neighbour that is more likely than not is a boundary of its own.
                if left[near] < 0.5 or near == gap:
                    total, left[near] = total + left[near], 0
            gathered[gap] = total
    return np.where(np.greater(left, 0), left, gathered)


def confidence_features(
    probabilities: Floats, peaks: Floats, positions: NDArray, starts: NDArray
) -> Floats:
    """For each start, the log odds of its own peak, and of any boundary within the tolerance."""
    totals = np.append(0, probabilities).cumsum()
    firsts = np.searchsorted(positions, positions[starts] - TOLERANCE_WORDS)
    ends = np.searchsorted(positions, positions[starts] + TOLERANCE_WORDS, "right")
    near = totals[ends] - totals[firsts]
    return logit(_softly_capped(np.column_stack([peaks[starts], near]), 0.97))


def with_marks(probabilities: Floats, sentences: Sequence[Sentence]) -> Floats:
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
        if value and name not in ("sensitivity", "target_seconds")
    )
    return (
        f"no cut between sentences honours {asked}: there are {words[-1]} words in "
        f"{len(words) - 1} sentences, and the longest has {np.diff(words).max()}. Relax a limit."
    )
