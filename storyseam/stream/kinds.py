"""The kind of the segment on air, which may be far longer than the window that is scored."""

from dataclasses import dataclass, field, replace

import numpy as np

from storyseam.decoding.kinds import kind_at
from storyseam.scorer import Floats
from storyseam.stream.heard import Heard
from storyseam.transcript import KINDS, Kind


@dataclass(frozen=True, slots=True)
class KindTally:
    #: Each kind's expected number of words in the segment, before the word ``counted``.
    totals: Floats = field(default_factory=lambda: np.zeros(len(KINDS)))
    counted: int = 0
    follows_story: bool = False

    def up_to(self, word: int, window: Heard, scores: Floats | None) -> "KindTally":
        """``scores`` has a row for each sentence of ``window``, if the model tells kinds."""
        if scores is None or word <= self.counted:
            return self
        rows = slice(window.index(self.counted), window.index(word))
        added = np.diff(window.positions)[rows] @ scores[rows]
        return replace(self, totals=self.totals + added, counted=word)

    def runs_on(self, word: int, window: Heard, scores: Floats | None) -> bool:
        """Whether neither side of ``word`` is a story, as between two adverts."""
        before = self.up_to(word, window, scores)
        after = KindTally(counted=word).up_to(window.words, window, scores)
        return "story" not in (before.kind(is_last=False), after.kind(is_last=False))

    def kind(self, is_last: bool) -> Kind:
        return kind_at(self.totals, self.follows_story, is_last)

    def after_boundary(self, word: int) -> "KindTally":
        follows_story = self.follows_story or self.kind(is_last=False) == "story"
        return KindTally(counted=word, follows_story=follows_story)
