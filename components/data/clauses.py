"""Cut sentences into clauses, for the speaker model.

In most corpora, a sentence lacks its full stop only where another voice broke in. A model that has
seen nothing else finds a turn after each clause, in text that is given clause by clause.
"""

import numpy as np

from storyseam.components.data.passage import Passage, every_spelling
from storyseam.text.tokenizer import TextPreparation

_CONJUNCTIONS = ("and", "but", "so", "because", "or")
#: The range of the share of a passage's commas at which it is cut. Conjunctions get half of that.
_COMMA_SHARES = (0.3, 0.9)


class ClauseCutter:
    """Each new clause goes on in the same voice, with no pause before it."""

    def __init__(self, preparation: TextPreparation) -> None:
        spellings = every_spelling(preparation)
        self._comma = np.array([token == "," for token in spellings])
        self._conjunction = np.array([token.lower() in _CONJUNCTIONS for token in spellings])
        self._opens_word = np.array([token[:1].isalpha() for token in spellings])
        self._separator = preparation.separator
        if self._separator is not None:
            self._opens_word[self._separator] = False

    def __call__(self, passage: Passage, random: np.random.Generator) -> Passage:
        ids, firsts = passage.ids, np.cumsum(passage.sizes) - passage.sizes
        chances = np.where(np.roll(self._comma[ids], 1), 1, self._conjunction[ids] / 2)
        chances *= self._opens_word[ids] * random.uniform(*_COMMA_SHARES)
        chances[firsts] = 0
        cuts = np.flatnonzero(random.random(len(ids)) < chances)

        starts = np.sort(np.append(firsts, cuts))
        sentence = np.searchsorted(firsts, starts, "right") - 1
        is_first = np.diff(sentence, prepend=-1) > 0
        sizes = np.diff(starts, append=len(ids)).astype(np.int32)
        # An estimate, from the clause's share of its sentence's tokens.
        words = np.ceil(passage.words[sentence] * sizes / passage.sizes[sentence]).astype(np.int32)
        if self._separator is not None:
            ids = np.insert(ids, cuts, self._separator)
            sizes[:-1] += ~is_first[1:]
        labels, evidence = passage.labels[sentence] * is_first, passage.evidence[sentence]
        evidence[~is_first] = evidence[~is_first].clip(max=0)  # What is unknown stays so.
        voices, side = passage.voices[sentence], passage.side[sentence]
        return Passage(ids, sizes, words, labels, voices, evidence, side)
