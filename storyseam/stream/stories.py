"""When to look for a new story, and whether one has begun."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from storyseam.decoding.fixed_lag import Gaps, gaps_of, programme_means
from storyseam.options import StreamOptions
from storyseam.scorer import Floats, Scores
from storyseam.stream.heard import Heard

#: The model is shown this many words before the oldest gap that is still open.
CONTEXT_WORDS = 600
#: It is asked again after this many new words, or when a gap's delay runs out.
_STEP_WORDS = 16
#: A gap with a lower peak gets no last look of its own.
_CONTENDER = 0.15
#: What kind of programme is on is judged by about this many words.
_PROGRAMME_WORDS = 5000


@dataclass(slots=True)
class StoryWatch:
    """Its numbers are places in the feed, in words."""

    #: Where the story on air began.
    boundary: int = 0
    #: Earlier gaps are decided.
    first_open: int = 1
    scored: int = 0
    due: int = 0
    usual: Floats | None = None

    def is_due(self, heard: Heard, options: StreamOptions, is_final: bool) -> bool:
        has_open_gap = heard.index(self.first_open) < len(heard.sentences)
        is_too_long = heard.words - self.boundary > options.max_words
        return has_open_gap and (is_final or is_too_long or heard.words >= self.due)

    def look(
        self,
        heard: Heard,
        score: Callable[[Heard], Scores],
        options: StreamOptions,
        is_final: bool,
    ) -> Iterator[tuple[int, float]]:
        """Each new boundary, with its confidence. With ``is_final``, no gap waits for more."""
        window = heard.since(self.first_open - CONTEXT_WORDS)
        gaps = self._gaps(window, score(window))
        ages = heard.words - gaps.positions + is_final * options.delay_words
        while True:
            first = max(self.first_open, self.boundary + (options.min_words or 0))
            peaks = gaps.peaks(first, self.boundary)
            passing = gaps.passing(peaks, ages, options.delay_words, options.sensitivity)
            gap = int(passing[0]) if len(passing) else None
            latest = self.boundary + options.max_words
            if (heard.words if gap is None else gaps.positions[gap]) > latest:
                gap = _likeliest_up_to(latest, gaps, peaks)
            if gap is None:
                break
            self.boundary = int(gaps.positions[gap])
            yield self.boundary, gaps.confidence(peaks, gap)
        waiting = gaps.positions[(peaks >= _CONTENDER) & (ages < options.delay_words)]
        deadlines = (waiting + options.delay_words).tolist()
        self.due = min([heard.words + min(_STEP_WORDS, options.delay_words), *deadlines])

    def expire(self, heard: Heard, options: StreamOptions, is_final: bool) -> None:
        first_open = heard.words if is_final else heard.words - options.delay_words + 1
        self.first_open = max(self.first_open, first_open, self.boundary + 1)

    def _gaps(self, window: Heard, scores: Scores) -> Gaps:
        means = programme_means(scores)
        # A server may move to a model with other classes.
        if self.usual is not None and self.usual.shape == means.shape:
            share = min((window.words - self.scored) / min(window.words, _PROGRAMME_WORDS), 1)
            means = share * means + (1 - share) * self.usual
        self.usual, self.scored = means, window.words
        return gaps_of(scores, window.sentences, np.array(window.positions[:-1]), means)


def _likeliest_up_to(latest: int, gaps: Gaps, peaks: Floats) -> int | None:
    """Where to end a story that grows too long. If no open gap is early enough, the first."""
    open_gaps = np.flatnonzero(peaks >= 0)
    early = open_gaps[gaps.positions[open_gaps] <= latest]
    if len(early):
        # The last of equals, and not far back, or a long caption would be cut into scraps.
        early = early[gaps.positions[early] >= gaps.positions[early[-1]] - CONTEXT_WORDS][::-1]
        return int(early[peaks[early].argmax()])
    return int(open_gaps[0]) if len(open_gaps) else None
