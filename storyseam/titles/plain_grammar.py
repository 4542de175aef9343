"""Whole phrases outside English, from punctuation and function words alone."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.arrays import following, preceding
from storyseam.titles.function_words import NEGATIONS, VERB_LAST, function_words
from storyseam.titles.grammar import Form, Phrases, Tag, possible_runs
from storyseam.titles.spellings import Mark, Shape, number
from storyseam.titles.tokens import Tokens

_LONGEST_NOUN_PHRASE = 6


def find_plain_phrases(tokens: Tokens, chosen: NDArray, marks: NDArray, width: int) -> Phrases:
    def where(words: Iterable[str]) -> NDArray:
        return np.isin(tokens.spoken.word[chosen], [*map(number, words)])

    # Where a language has no lists, its prepositions are a guess.
    listed = function_words(tokens.language)
    article, binder, preposition, subordinator, auxiliary = map(where, listed)
    negation, content = where(NEGATIONS), tokens.content[chosen]
    capital = tokens.shape[chosen] != Shape.LOWER

    def before(values: NDArray, first: float = 0) -> NDArray:
        """A title leaves out its article, so look past one."""
        earlier = preceding(values, first)
        return np.where(preceding(article), preceding(earlier, first), earlier)

    pause = before(marks, Mark.STOP)
    opens_clause = np.select([pause >= Mark.STOP, pause >= Mark.COMMA], [1.0, 0.5], 0)
    opens_noun = np.select(
        [before(negation), before(binder), preceding(article) | before(preposition)],
        [0, 0.3, 0.5],
        0,
    )
    closes = np.select(
        [
            marks >= Mark.STOP,
            (marks >= Mark.COMMA) | following(subordinator),
            following(preposition),
            following(auxiliary),
        ],
        [1.0, 0.7, 0.45 if listed.binders else 0.25, 0.4],
        0.2 * (marks == Mark.UNKNOWN) * ~following(content | binder | negation),
    )
    # Without punctuation, a story's first words are still a start.
    opens_clause[tokens.position[chosen] == 0] = 1
    begins = np.maximum(opens_clause, opens_noun)
    firsts, lasts = possible_runs(tokens.role[chosen], marks, begins, closes)

    def inside(found: NDArray) -> NDArray:
        totals = np.cumsum(found) - found
        return totals[lasts] - totals[firsts]

    is_noun = inside(~(content | article | binder | preposition)) == 0
    is_noun &= lasts - firsts < _LONGEST_NOUN_PHRASE
    whole = np.where(is_noun, begins[firsts], opens_clause[firsts]) * closes[lasts]
    whole *= 0.4 ** inside(marks == Mark.COMMA)
    if tokens.language in VERB_LAST:
        cut_short = marks[lasts] < np.where(capital[lasts], Mark.BREAK, Mark.COMMA)
        whole *= ~(cut_short & (inside(auxiliary) > 0))
    # "Ils ont publié, hier, un rapport" needs its object.
    whole *= np.where(preceding(auxiliary)[lasts] & (marks[lasts] < Mark.STOP), 0.3, 1)
    if tokens.language == "de":  # A noun phrase ends with a capital.
        whole *= capital[lasts] | ((opens_clause[firsts] == 1) & (marks[lasts] >= Mark.COMMA))

    tags = np.zeros((len(chosen), Tag.COUNT), np.float32)
    tags[:, Tag.NOUN], tags[:, Tag.ENDS] = content, 1
    tags[:, Tag.NAME] = capital & (pause < Mark.BREAK) & (tokens.shape[chosen] != Shape.UNKNOWN)
    is_sentence = (opens_clause[firsts] == 1) & (marks[lasts] >= Mark.STOP)
    forms = np.where(is_noun & ~is_sentence, Form.NOUN, Form.CLAUSE)
    states = np.zeros((len(chosen), width), np.float32)
    return Phrases(chosen, marks, tags, states, firsts, lasts, forms, whole)
