"""When to look for a new story, and whether one has begun."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from storyseam.decoding.fixed_lag import Gaps, gaps_of, programme_means
from storyseam.options import StreamOptions
from storyseam.scorer import KIND_SCORES, Floats, Scores
from storyseam.stream.heard import Heard
from storyseam.stream.kinds import KindTally
from storyseam.transcript import Kind

#: The model is shown this many words before the oldest gap that is still open.
CONTEXT_WORDS = 1500
#: A look at a gap tells something once this many words follow it. One is due at the second figure.
_GLIMPSE_LAG, _FIRST_LAG = 10, 52
#: A gap with a lower peak gets no second look of its own.
_CONTENDER = 0.15
#: What kind of programme is on is judged by about this many words.
_PROGRAMME_WORDS = 5000
#: How far a story that grows too long may end before its limit.
_MOST_SHORTFALL_WORDS = 600


class Boundary(NamedTuple):
    word: int
    confidence: float
    #: Of the segment that it ends.
    kind: Kind


@dataclass(slots=True)
class StoryWatch:
    """Its numbers are places in the feed, in words."""

    #: Where the story on air began.
    boundary: int = 0
    #: Earlier gaps are decided.
    first_open: int = 1
    #: The last look, and the next that a contender needs.
    scored: int = 0
    due: float = math.inf
    #: ``programme_means``, and the model that they are of.
    usual: Floats | None = None
    model: str = ""
    kinds: KindTally = field(default_factory=KindTally)

    def is_due(self, heard: Heard, options: StreamOptions, is_final: bool) -> bool:
        if heard.index(self.first_open) == len(heard.sentences):
            return False
        delay = options.delay_words
        glimpsed = self.scored - min(_GLIMPSE_LAG, math.ceil(delay / 3))
        unseen = heard.positions[heard.index(max(glimpsed + 1, self.first_open))]
        due = min(self.due, unseen + min(_FIRST_LAG, delay), self.boundary + options.max_words + 1)
        return is_final or heard.words >= due

    def look(
        self,
        heard: Heard,
        score: Callable[[Heard], Scores],
        options: StreamOptions,
        is_final: bool,
    ) -> Iterator[Boundary]:
        """With ``is_final``, no gap waits for more words."""
        window, delay = heard.since(self.first_open - CONTEXT_WORDS), options.delay_words
        scores = score(window)
        gaps, kinds = self._gaps(window, scores), scores.extras.get(KIND_SCORES)
        following = heard.words - gaps.positions + is_final * delay
        while True:
            peaks = gaps.peaks(self.first_open, self.boundary, options.min_words or 0)
            lags = gaps.lags(peaks, delay, options.sensitivity)
            for index in np.flatnonzero(lags <= delay).tolist():
                if self.kinds.runs_on(window.positions[index], window, kinds):
                    lags[index] = np.inf
            passing = np.flatnonzero(following >= lags)
            gap = int(passing[0]) if len(passing) else None
            latest = self.boundary + options.max_words
            if (heard.words if gap is None else gaps.positions[gap]) > latest:
                gap = _likeliest_up_to(latest, gaps, peaks)
            if gap is None:
                break
            self.boundary = int(gaps.positions[gap])
            ended = self.kinds.up_to(self.boundary, window, kinds)
            self.kinds = ended.after_boundary(self.boundary)
            yield Boundary(self.boundary, gaps.confidence(peaks, gap), ended.kind(is_last=False))
        is_waiting = ((peaks >= _CONTENDER) | (lags <= delay)) & (following < delay)
        self.due = float((gaps.positions + np.minimum(lags, delay))[is_waiting].min(initial=np.inf))
        self.expire(heard, options, is_final)
        self.kinds = self.kinds.up_to(self.first_open, window, kinds)

    def expire(self, heard: Heard, options: StreamOptions, is_final: bool) -> None:
        first_open = heard.words if is_final else heard.words - options.delay_words + 1
        self.first_open = max(self.first_open, first_open, self.boundary + 1)

    def _gaps(self, window: Heard, scores: Scores) -> Gaps:
        means = programme_means(scores)
        # Another language, or a server's rollout, brings another model.
        if self.usual is not None and (self.model, self.usual.shape) == (scores.model, means.shape):
            share = min((window.words - self.scored) / min(window.words, _PROGRAMME_WORDS), 1)
            means = share * means + (1 - share) * self.usual
        self.usual, self.model, self.scored = means, scores.model, window.words
        return gaps_of(scores, window.sentences, np.array(window.positions[:-1]), means)


def _likeliest_up_to(latest: int, gaps: Gaps, peaks: Floats) -> int | None:
    """Where to end a story that grows too long. If no open gap is early enough, the first."""
    open_gaps = np.flatnonzero(peaks >= 0)
    early = open_gaps[gaps.positions[open_gaps] <= latest]
    if len(early):
        # The last of equals, and not far back, or a long caption would be cut into scraps.
        early = early[gaps.positions[early] >= gaps.positions[early[-1]] - _MOST_SHORTFALL_WORDS][
            ::-1
        ]
        return int(early[peaks[early].argmax()])
    return int(open_gaps[0]) if len(open_gaps) else None
