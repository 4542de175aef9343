"""Spoken words, each in its story."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.lexicon import Lexicon
from storyseam.titles.spellings import Mark, Shape, unpunctuated
from storyseam.titles.spoken import Spoken
from storyseam.words import join_lines


class Tokens:
    """An array has an entry for each token, unless its comment says otherwise."""

    def __init__(self, spoken: Spoken, story_sentences: Sequence[int]) -> None:
        """``story_sentences`` is the number in each story."""
        self.spoken, self.lexicon = spoken, spoken.lexicon
        self.language, self.english = spoken.language, spoken.english
        self.row, self.role, self.content = spoken.row, spoken.role, spoken.content
        self.sentence = spoken.sentence

        #: Each story's first sentence and first token; then the number of each in all.
        self.sentence_edges = np.array([0, *story_sentences]).cumsum()
        self.edges = self.sentence.searchsorted(self.sentence_edges)
        #: The number of stories, and of the tokens in each.
        self.stories, self.sizes = len(story_sentences), self.edges[1:] - self.edges[:-1]
        self._has_tokens = self.sizes > 0
        self._firsts = self.edges[:-1][self._has_tokens]
        self.story = self.spread(np.arange(self.stories))
        self.position = np.arange(len(self)) - self.spread(self.edges[:-1])

        ends, shape = spoken.ends_sentence, spoken.shape
        marked = ends & (spoken.mark >= Mark.QUOTE)
        shapes = [shape == each for each in range(Shape.OTHER)]
        sentences, with_marks, lower, capital, capitals = self.totals([ends, marked, *shapes])
        #: Whether each story has punctuation. Without any, a "sentence" is cut anywhere.
        self.punctuated = 3 * with_marks >= sentences
        stops = ends * np.int8(Mark.STOP)
        least = np.where(self.spread(self.punctuated), stops, np.int8(Mark.UNKNOWN))
        least[self.edges[1:][self._has_tokens] - 1] = Mark.STOP
        self.mark = np.maximum(spoken.mark, least)

        # Captions in capitals still write "McCAIN".
        cased = (capitals <= lower + capital) & (capital + capitals > 0.005 * lower)
        self.shape = np.where(self.spread(cased), shape, np.int8(Shape.UNKNOWN))

    @classmethod
    def of(cls, stories: Sequence[Sequence[str]], language: str | None, lexicon: Lexicon) -> Self:
        spoken = Spoken(list(chain.from_iterable(stories)), language, lexicon)
        return cls(spoken, [*map(len, stories)])

    def __len__(self) -> int:
        return len(self.row)

    def spelling(self, token: int) -> str:
        """As written, less the punctuation around it."""
        written = self.written(token)
        return written if written.isalpha() else unpunctuated(written, self.english)[0]

    def joined(self, words: Iterable[str]) -> str:
        return " ".join(words) if self.english else join_lines(words)

    def written(self, token: int) -> str:
        return self.spoken.written[self.spoken.places.item(token)]

    def totals(self, values: NDArray | Sequence[NDArray]) -> NDArray:
        """Each story's sum over its tokens, which are the last axis."""
        sums = np.add.reduceat(np.asarray(values, np.float32), self._firsts, axis=-1)
        totals = np.zeros((*sums.shape[:-1], self.stories), np.float32)
        totals[..., self._has_tokens] = sums
        return totals

    def spread(self, values: NDArray) -> NDArray:
        """Each story's value, at each of its tokens."""
        return values.repeat(self.sizes)
