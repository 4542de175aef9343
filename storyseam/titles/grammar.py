"""Which runs of English words are whole phrases. A small network learned it from a parser."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyseam.bundled import Arrays
from storyseam.titles import networks
from storyseam.titles.arrays import following, preceding
from storyseam.titles.roles import Role
from storyseam.titles.spellings import Mark

#: Of a title.
FEWEST_WORDS, MOST_WORDS = 2, 10
#: Of a run, before a title drops its articles.
LONGEST_RUN = 14
#: Each convolution reads a word, and those at this distance on either side.
DISTANCES = (1, 2, 1, 4)
_REACH = sum(DISTANCES)


class Form:
    """What kind of phrase a run is."""

    #: "new species of toad"
    NOUN = 0
    #: "detective has recovered a painting"
    CLAUSE = 1
    #: "moved from academia to industry"
    ACTION = 2
    #: "how the mempool works"
    INDIRECT_QUESTION = 3
    #: "how does the mempool work"
    QUESTION = 4
    #: Two noun phrases from different places, which a title joins with "and".
    PAIR = 5
    COUNT = 6


class Tag:
    NOUN = 0
    #: Prose would give it a capital in the middle of a sentence.
    NAME = 1
    PERSON = 2
    PARTICIPLE = 3
    GERUND = 4
    #: Between a subject and its verb, and set off by commas or dashes.
    ASIDE = 5
    #: A verb with a tense, which makes a clause.
    FINITE = 6
    #: Some phrase begins here, and some phrase ends here.
    BEGINS = 7
    ENDS = 8
    COUNT = 9


#: The network tells the forms but the last, and then that of a run that is no phrase.
NO_PHRASE = Form.COUNT - 1
#: A run whose two ends are less likely than this is not looked at.
UNLIKELY_ENDS = 0.08


class Phrases(NamedTuple):
    """What a grammar finds in some tokens. Phrases begin and end at places in ``tokens``."""

    #: Those that it was given, less the asides.
    tokens: NDArray
    marks: NDArray
    tags: NDArray
    #: [tokens, width]: each in its context.
    states: NDArray
    firsts: NDArray
    lasts: NDArray
    forms: NDArray
    #: How surely each can stand alone, from 0 to 1.
    whole: NDArray


def find_phrases(
    grammar: Arrays, tokens: NDArray, rows: NDArray, shapes: NDArray, roles: NDArray, marks: NDArray
) -> Phrases:
    # The network knows a sentence's start by the stop before it, so the text is read as a ring.
    ring = np.arange(-_REACH, len(rows) + _REACH) % len(rows) if len(rows) else rows
    states, tagged = read_words(grammar, rows[ring], shapes[ring], marks[ring])
    states, tagged = states[_REACH:-_REACH], tagged[_REACH:-_REACH]
    kept, marks = without_asides(marks, tagged[:, Tag.ASIDE])
    states, tagged = states.take(kept, axis=0), tagged.take(kept, axis=0)
    firsts, lasts = possible_runs(roles[kept], marks, tagged[:, Tag.BEGINS], tagged[:, Tag.ENDS])
    found = forms(grammar, states, firsts, lasts)
    best, whole = found.argmax(axis=0), found.max(axis=0)
    is_long = (best == Form.CLAUSE) & (lasts - firsts > MOST_WORDS)
    firsts[is_long] = _from_the_name(firsts[is_long], lasts[is_long], roles[kept], tagged)
    return Phrases(tokens[kept], marks, tagged, states, firsts, lasts, best, whole)


def _from_the_name(firsts: NDArray, lasts: NDArray, roles: NDArray, tags: NDArray) -> NDArray:
    """Where clauses begin without the description in "music mogul Ana Reyes has been charged"."""
    person = tags[:, Tag.PERSON] > 0.5
    full_name = person & following(person)
    stops = np.flatnonzero(full_name | (roles > Role.VAGUE) | (tags[:, Tag.FINITE] > 0.3))
    later = np.append(stops, -1)[stops.searchsorted(firsts)]
    return np.where(full_name[later] & (later + 3 < lasts), later, firsts)


def word_vectors(grammar: Arrays, rows: NDArray) -> NDArray:
    return grammar["vectors"].take(rows, axis=0) * grammar["vector_scales"].take(rows, axis=0)


def read_words(
    grammar: Arrays, rows: NDArray, shapes: NDArray, marks: NDArray
) -> tuple[NDArray, NDArray]:
    """[words, width]: each word in its context. And [words, tags]: probabilities."""
    shapes, marks = shapes.astype(np.int64), marks.astype(np.int64)
    found = networks.run("words", grammar, rows=rows, word_shapes=shapes, word_marks=marks)
    return found["states"], found["tags"]


def forms(grammar: Arrays, states: NDArray, firsts: NDArray, lasts: NDArray) -> NDArray:
    """[forms, runs]: probabilities, which leave the rest to its being no phrase."""
    return networks.run("runs", grammar, states=states, firsts=firsts, lasts=lasts)["forms"]


def without_asides(marks: NDArray, aside: NDArray) -> tuple[NDArray, NDArray]:
    """The places of the other words, and their marks. ``aside`` is a probability for each word."""
    closes = marks >= Mark.COMMA
    part: NDArray = np.cumsum(closes) - closes
    soft = np.append(marks[closes] <= Mark.BREAK, False)
    means = np.bincount(part, aside, len(soft)) / np.maximum(np.bincount(part, None, len(soft)), 1)
    dropped = ((means > 0.5) & soft & preceding(soft))[part]
    kept = np.flatnonzero(~dropped)
    return kept, np.where(following(dropped), Mark.NONE, marks)[kept]


def possible_runs(
    roles: NDArray, marks: NDArray, begins: NDArray, closes: NDArray
) -> tuple[NDArray, NDArray]:
    """The first and last words of the runs that have nothing which a title must not have."""
    content, places = roles <= Role.VAGUE, np.arange(len(roles))
    after_pause = preceding(marks, Mark.STOP) >= Mark.COMMA
    asks = (roles == Role.ASKING) | ((roles == Role.AUXILIARY) & after_pause)
    firsts = np.flatnonzero(
        (content | asks | (roles == Role.QUANTIFIER)) & (begins > UNLIKELY_ENDS)
    )

    def before_next(stops: NDArray) -> NDArray:
        return np.minimum.accumulate(np.where(stops, places, len(roles))[::-1])[::-1][firsts]

    ends = before_next(roles == Role.CHATTER)
    ends = np.minimum(ends, before_next(marks >= Mark.BREAK) + 1)
    ends = np.where(asks[firsts], ends, np.minimum(ends, before_next(roles == Role.YOU)))
    lasts = firsts[:, None] + np.arange(LONGEST_RUN)
    likely = begins[firsts, None] * (closes * content).take(lasts, mode="clip") > UNLIKELY_ENDS
    run, length = np.nonzero((lasts < ends[:, None]) & likely)
    return firsts[run], firsts[run] + length
