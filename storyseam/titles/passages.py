"""A story's most telling passages: its summary, and the text that its title is taken from."""

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.arrays import best_by_group, changes, preceding, ranked, run_lengths
from storyseam.titles.protocol import MAX_SUMMARY_CHARACTERS
from storyseam.titles.roles import Role
from storyseam.titles.spellings import Mark
from storyseam.titles.terms import Terms
from storyseam.words import join_sentences

#: Of each story. The grammar's time grows with it.
TITLE_WORDS = 90
_LONGEST_SENTENCE, _UNPUNCTUATED_WORDS = 64, 24
#: A second sentence joins the summary if it is nearly as good, and the first is no longer.
_SECOND_SHARE, _ENOUGH_WORDS = 0.7, 28


class Passages:
    """A passage is a sentence or, where there are none, a few units. Arrays are by passage."""

    def __init__(self, terms: Terms, salience: NDArray) -> None:
        self._tokens = tokens = terms.tokens
        opens = preceding(tokens.spoken.ends_sentence, True)
        starts = np.flatnonzero(opens)
        position, sizes = tokens.position[starts], run_lengths(starts, len(tokens))
        new_unit = changes(position // _UNPUNCTUATED_WORDS) | (position == 0)
        opens[starts] = tokens.punctuated[tokens.story[starts]] | new_unit
        for at in np.flatnonzero(sizes >= _LONGEST_SENTENCE).tolist():
            opens[starts[at] : starts[at] + sizes[at]][
                _LONGEST_SENTENCE - 1 :: _LONGEST_SENTENCE
            ] = True
        self._firsts = firsts = np.flatnonzero(opens)
        self._sizes, self._story = run_lengths(firsts, len(tokens)), tokens.story[firsts]

        worth = terms.at_tokens(salience * (0.5 + tokens.lexicon.rarity[terms.row] / 10))
        worth *= terms.earlier < np.repeat(firsts, self._sizes)
        self._worth, self._position = self._totals(worth), tokens.position[firsts]
        self._asks = terms.in_question[firsts]

    def for_titles(self, wanted: NDArray) -> NDArray:
        """The tokens of the best passages of the ``wanted`` stories."""
        lead = 1 + 1.5 * np.exp(-self._position / 60)
        order, rank = ranked(self._story, lead * self._worth / np.sqrt(self._sizes + 6))
        before = np.cumsum(self._sizes[order]) - self._sizes[order]
        chosen = np.empty(len(order), bool)
        chosen[order] = before - before[np.arange(len(order)) - rank] < TITLE_WORDS
        return np.flatnonzero(np.repeat(chosen & wanted[self._story], self._sizes))

    def summaries(self) -> list[str]:
        """Of each story. A sentence that stands alone and states something is best."""
        tokens, sizes, places = self._tokens, self._sizes, self._tokens.spoken.places
        chatter = self._totals(tokens.role >= Role.YOU) / sizes
        breaks = self._totals(tokens.mark == Mark.BREAK)
        unread = self._totals(places - preceding(places, -1) > 1)
        leans = tokens.role[self._firsts] == Role.CHATTER
        scores = self._worth / np.sqrt(sizes + 15) * (1 + 0.5 * np.exp(-self._position / 40))
        scores *= np.exp(
            -2 * chatter - 0.3 * breaks - 0.15 * unread - 0.2 * leans - 0.7 * self._asks
        )
        scores *= np.minimum(sizes / 10, 1) * np.minimum(45 / sizes, 1)
        summaries = []
        for best in best_by_group(self._story, scores, tokens.stories, 2):
            if len(best) == 2 and (
                sizes[best[0]] > _ENOUGH_WORDS or scores[best[1]] <= _SECOND_SHARE * scores[best[0]]
            ):
                best.pop()
            summaries.append(self._text(best))
        return summaries

    def _text(self, passages: list[int]) -> str:
        spoken, chosen = self._tokens.spoken, set[int]()
        for passage in passages:
            first = self._firsts.item(passage)
            last = first + self._sizes.item(passage) - 1
            own = range(spoken.sentence.item(first), spoken.sentence.item(last) + 1)
            size = sum(len(spoken.sentences[at]) + 1 for at in chosen.union(own))
            if not chosen or size <= MAX_SUMMARY_CHARACTERS:
                chosen.update(own)
        text = " ".join(join_sentences(spoken.sentences[at] for at in sorted(chosen)).split())
        if len(text) <= MAX_SUMMARY_CHARACTERS:
            return text
        return text[:MAX_SUMMARY_CHARACTERS].rsplit(" ", 1)[0]

    def _totals(self, values: NDArray) -> NDArray:
        return np.add.reduceat(values, self._firsts, dtype=np.float32)
