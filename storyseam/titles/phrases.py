"""Choose each story's title among the runs of its words.

A run gains the salience of its words, and pays to begin, continue or end where a phrase would
not. The costs were set by reading titles of the validation splits; 0.3 nearly rules a run out.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.lexicon import Kind
from storyseam.titles.words import Words

MAX_CHARACTERS = 60
MAX_WORDS = 12
#: A title begins within this many tokens of its story's start.
REACH = 150

_NEVER = 100.0
_LENGTHS = np.arange(1, MAX_WORDS + 1)
#: Of punctuation after any word.
_PRIOR_LOG_ODDS = -2.0


def _by_kind(default: float, **values: float) -> NDArray:
    return np.array([values.get(kind.name.lower(), default) for kind in Kind], np.float32)


_COST_TO_INCLUDE = _by_kind(
    0, gap=_NEVER, chatter=0.2, opener=0.12, pronoun=0.08, time=0.04, hedge=0.04, conjunction=0.02
)
_COST_TO_END_BEFORE = _by_kind(
    0.3,
    article=0.2,
    complement=0.18,
    adverb=0.15,
    pronoun=0.1,
    hedge=0.1,
    auxiliary=0.08,
    chatter=0.08,
    conjunction=0.06,
    preposition=0.02,
    opener=0.02,
    time=0.02,
)
#: How surely a clause, or at least a noun phrase, begins after a word of each kind.
_CLAUSE_FOLLOWS = _by_kind(0, opener=1, time=0.7, chatter=0.5, conjunction=0.4)
_PHRASE_FOLLOWS = _by_kind(
    0, article=1, preposition=0.8, complement=0.7, determiner=0.7, conjunction=0.7, auxiliary=0.5
)


def best_runs(words: Words, salience: NDArray) -> list[slice | None]:
    """For each story, the tokens of its title, or None if no run of them will do."""
    kind = words.table["kind"]
    verb = np.where(kind == Kind.CONTENT, words.table["verb"], kind == Kind.AUXILIARY)
    pause = _pauses(words)
    firsts, clause, cost_to_begin = _beginnings(words, verb, pause)

    # From here on, a row is a first word and a column is a length.
    runs = np.minimum(firsts[:, None] + _LENGTHS - 1, len(kind) - 1)
    scores = _gains(words, salience, runs) - cost_to_begin[:, None]
    cost_to_cross = 0.15 * pause
    scores -= (_COST_TO_INCLUDE[kind] + cost_to_cross)[runs].cumsum(axis=1)
    scores -= (_cost_to_end(words, verb, pause) - cost_to_cross)[runs]

    # A verb is welcome only after its whole subject: "the unit at Skelby Hospital is to close"
    # must not give "Skelby Hospital is to close". Nor may a second clause lose its verb.
    has_verb = np.maximum.accumulate(verb[runs], axis=1)
    verb_follows = (1 - pause) * np.roll(verb, -1)
    scores += has_verb * (0.2 * clause[:, None] - 0.15 - 0.15 * verb_follows[runs])
    scores[words.table["width"][runs].cumsum(axis=1) > MAX_CHARACTERS + 1] = -_NEVER

    def best(low: int, high: int) -> slice | None:
        if scores[low:high].max(initial=-_NEVER) < -_NEVER / 2:
            return None
        row, column = divmod(int(scores[low:high].argmax()), MAX_WORDS)
        return slice(firsts[low + row], runs[low + row, column] + 1)

    return [best(*rows) for rows in pairwise(np.searchsorted(firsts, [*words.firsts, len(kind)]))]


def _pauses(words: Words) -> NDArray:
    """The probability of punctuation after each token: read where there is any, else guessed."""
    table = words.table
    gaps = table["kind"] == Kind.GAP
    written = gaps | np.roll(gaps, -1) | (table["comma"] > 0)
    # Each side's odds include the prior, which must count once.
    odds = table["ends"] + np.roll(table["begins"], -1) - _PRIOR_LOG_ODDS
    return np.maximum(written, ~words.punctuated / (1 + np.exp(-odds)))


def _beginnings(words: Words, verb: NDArray, pause: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """The tokens that may begin a title, how surely each begins a clause, and what each costs."""
    kind = words.table["kind"]
    opens = (kind == Kind.CONTENT) | (kind == Kind.DETERMINER) | (kind == Kind.HEDGE)
    firsts = np.flatnonzero(opens & (words.position <= REACH))
    # A title leaves out its leading article.
    before = firsts - 1 - (kind[firsts - 1] == Kind.ARTICLE)
    clause = np.maximum(pause[before], _CLAUSE_FOLLOWS[kind[before]])
    phrase = np.max([clause, _PHRASE_FOLLOWS[kind[firsts - 1]], 0.7 * verb[before]], axis=0)
    cost = (
        0.25 * (1 - phrase)
        + 0.05 * (1 - clause)
        + 0.3 * verb[firsts] ** 2
        + 0.1 * (kind[firsts] == Kind.DETERMINER)
        + 0.05 * np.log(words.position[firsts] + 10)
    )
    likely = (phrase > 0.3) & (kind[before] != Kind.HEDGE)
    return firsts[likely], clause[likely], cost[likely]


def _cost_to_end(words: Words, verb: NDArray, pause: NDArray) -> NDArray:
    kind = words.table["kind"]
    # Adjectives, first names and transitive verbs seldom come before punctuation.
    unfinished = 0.08 * np.maximum(-1.5 - words.table["ends"], 0) + 0.15 * verb
    cut_short = unfinished + np.roll(_COST_TO_END_BEFORE[kind], -1)
    return (1 - pause) * cut_short + 0.3 * (kind != Kind.CONTENT)


def _gains(words: Words, salience: NDArray, runs: NDArray) -> NDArray:
    """Shaped like a word-overlap F1, but gentler on length, since a longer phrase says more."""
    stems = words.table["stem"][runs]
    # A common word is often in a real title, and tells a reader little.
    gains = (salience * (0.4 + 0.2 * words.table["rarity"]))[runs]
    for distance in range(1, MAX_WORDS):
        repeated = stems[:, distance:] == stems[:, :-distance]
        np.putmask(gains[:, distance:], repeated, -0.1)
    return 3 * gains.cumsum(axis=1) / (_LENGTHS + 14) - 0.4 / _LENGTHS
