"""A transcript's words as arrays, and how likely each is to belong in its story's title."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyseam.titles import lexicon
from storyseam.titles.lexicon import Kind
from storyseam.titles.tokens import Tokens


class Words:
    """Every array has one entry for each token. A gap opens each story, and another ends it."""

    def __init__(self, tokens: Tokens, starts: Sequence[int]) -> None:
        edges = [0, *starts, len(tokens.sentences)]
        sentences, stops = np.diff(edges), np.diff(np.cumsum([0, *tokens.stopped.tolist()])[edges])
        punctuated = 2 * stops >= sentences
        copies = np.ones(len(tokens.rows), int)
        # Without punctuation, a "sentence" is just a few words, cut anywhere.
        copies[tokens.gaps[:-1]] = np.repeat(punctuated, sentences)
        outer = tokens.gaps[edges]
        copies[outer] = 2
        self.rows = rows = np.repeat(tokens.rows, copies)[1:-1]
        self.table = {name: column.take(rows) for name, column in tokens.table.items()}

        limits = copies.cumsum()[outer] - 2
        #: Each story's first token.
        self.firsts = limits[:-1]
        self.story = np.repeat(np.arange(len(sentences)), np.diff(limits))
        self.position = np.arange(len(rows)) - self.firsts[self.story]
        self.punctuated = punctuated[self.story]

        #: A term is one stem in one story; ``terms`` has its first token, ``counts`` its uses.
        content = np.flatnonzero(self.table["kind"] == Kind.CONTENT)
        keys = self.table["stem"][content] << 31 | self.story[content]
        keys, first, term, self.counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        self.terms = content[first]
        self._content, self._term = content, term
        _, stems, spread = np.unique(keys >> 31, return_inverse=True, return_counts=True)
        self._spread = (spread[stems] - 1) / len(sentences)

    def features(self) -> NDArray:
        """[terms, features], for a logistic model of whether the title has the term."""
        rarity, count = self.table["rarity"][self.terms], np.log(self.counts)
        length = np.log(np.bincount(self.story))[self.story[self.terms]]
        lateness = np.log(self.position[self.terms] + 10)
        verb = self.table["verb"][self.terms]
        return np.column_stack(
            [
                np.ones(len(count)),
                rarity,
                count,
                rarity * count,
                length,
                lateness,
                self._spread,
                verb,
            ]
        )

    def term_salience(self) -> NDArray:
        odds = self.features() @ lexicon.load()["weights"] + self.table["headline"][self.terms]
        return 1 / (1 + np.exp(-odds))

    def spread_over_tokens(self, values: NDArray) -> NDArray:
        """Each term's value at each of its tokens, and 0 at all others."""
        spread = np.zeros(len(self.story))
        spread[self._content] = values[self._term]
        return spread
