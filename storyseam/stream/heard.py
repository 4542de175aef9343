"""The sentences that a stream still needs, and where each begins."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from storyseam.transcript import Sentence


@dataclass(frozen=True, slots=True)
class Heard:
    sentences: tuple[Sentence, ...] = ()
    #: The number of each one's first word, and last the number of the word to come.
    positions: tuple[int, ...] = (0,)

    @property
    def words(self) -> int:
        """Since the stream began."""
        return self.positions[-1]

    def with_ending(self, sentences: Sequence[Sentence]) -> "Heard":
        """``sentences`` take the place of the last one, which was unfinished."""
        kept = max(len(self.sentences) - 1, 0)
        added = accumulate((each.word_count for each in sentences), initial=self.positions[kept])
        return Heard((*self.sentences[:kept], *sentences), (*self.positions[:kept], *added))

    def since(self, word: int) -> "Heard":
        """From the sentence that holds ``word``, or from the first that is left."""
        first = max(bisect_right(self.positions, word, hi=len(self.sentences)) - 1, 0)
        return Heard(self.sentences[first:], self.positions[first:])

    def index(self, word: int) -> int:
        """Of the first sentence that begins at ``word`` or later."""
        return bisect_left(self.positions, word, hi=len(self.sentences))
