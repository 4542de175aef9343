"""What is known of an English word: its part in a phrase, and its features in the training text."""

import gzip
import json
import re
from enum import IntEnum
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

#: Written by benchmarks/fit_titles.py.
LEXICON_PATH = Path(__file__).with_name("lexicon.json.gz")
LEXICON_FORMAT_VERSION = 1

ENDINGS = ("'s", "ed", "ing", "ly", "al", "ic", "ous", "ive", "s", "")
#: Leaves alone the letters after an apostrophe or a digit: "nato's 3rd".
_LETTERS = re.compile(r"(?<![\w'\N{RIGHT SINGLE QUOTATION MARK}])([^\W\d_]+(?:\.[^\W\d_]\.)?)")


class Kind(IntEnum):
    CONTENT = 0
    #: Stands between sentences, and for a dash, a colon, a bracket or a sound note.
    GAP = 1
    ARTICLE = 2
    DETERMINER = 3
    PREPOSITION = 4
    #: Completes the word before it, so that a phrase ends badly there.
    COMPLEMENT = 5
    CONJUNCTION = 6
    #: A new clause follows.
    OPENER = 7
    AUXILIARY = 8
    PRONOUN = 9
    TIME = 10
    ADVERB = 11
    #: About the talk, not its subject.
    CHATTER = 12
    #: What follows is not claimed, so a title that began just after it would mislead.
    HEDGE = 13


_CLOSED_CLASSES = {
    Kind.ARTICLE: "a an the",
    Kind.DETERMINER: """its their his her these those some any each every another other such many
        much more most several few both all own less""",
    Kind.PREPOSITION: """in on at by for from with without into onto over under across against
        about around between among amid during through throughout near outside inside within along
        towards toward despite including following via per like behind beyond above below upon""",
    Kind.COMPLEMENT: "of to than up out off down ago",
    Kind.CONJUNCTION: "and or nor &",
    Kind.OPENER: """that where when while after before because but as although though since
        until how why what so who which whose whom meanwhile however say says said
        saying according titled""",
    Kind.AUXILIARY: """is are was were am be been being has have had having will would can could
        may might must shall should do does did isn't aren't wasn't weren't hasn't haven't hadn't
        won't wouldn't can't cannot couldn't shouldn't don't doesn't didn't""",
    Kind.PRONOUN: """he she it they him them this there here he's she's it's they're they've
        they'll they'd he'll she'll it'll he'd she'd that's there's here's what's who's itself
        himself herself themselves something anything everything nothing someone anyone everyone
        somebody anybody everybody""",
    Kind.TIME: """now today tonight yesterday tomorrow last next earlier later recently monday
        tuesday wednesday thursday friday saturday sunday""",
    Kind.ADVERB: """not never also just very too quite rather still already even only again then
        yet ever almost nearly perhaps""",
    Kind.CHATTER: """i me my we us our you your i'm i've i'll i'd we're we've we'll we'd you're
        you've you'll you'd let's um uh er ah oh mm hmm mm-hmm uh-huh yeah yep yes okay ok well
        hello hi thanks thank please sorry actually basically really maybe gonna wanna kinda thing
        things stuff story stories explains correspondent correspondents reporter reporting joins
        joining mr mrs ms""",
    Kind.HEDGE: "no neither if whether unless",
}
KINDS = {word: kind for kind, words in _CLOSED_CLASSES.items() for word in words.split()}


class WordFeatures(NamedTuple):
    #: Minus the log of the share of stories that use the word.
    rarity: float
    #: The share of its uses that follow a subject or an auxiliary, against a determiner.
    verb: float
    #: The log odds of punctuation just before it, and just after it.
    begins: float
    ends: float
    #: How much likelier it is to be in a title than its other features suggest, in log odds.
    headline: float


@cache
def load() -> dict[str, Any]:
    """``words`` and ``endings`` have features in tenths, and ``weights`` score a term's salience.

    ``names`` are pairs of words, such as New York, with a capital that one of them alone lacks.
    """
    lexicon = json.loads(gzip.decompress(LEXICON_PATH.read_bytes()))
    return lexicon | {
        "spellings": {word.lower(): word for word in lexicon["words"]},
        "names": {name.lower(): name for name in lexicon["names"]},
    }


@cache
def word_features() -> tuple[dict[str, int], NDArray]:
    """A table of ``WordFeatures``, and the row of each lower-case word.

    Rare words share the row of their ending, which stands under a space and that ending.
    """
    lexicon = load()
    names = [*map(str.lower, lexicon["words"]), *(f" {each}" for each in lexicon["endings"])]
    tenths = np.array([*lexicon["words"].values(), *lexicon["endings"].values()])
    return {name: row for row, name in enumerate(names)}, (tenths / 10).astype(np.float32)


def ending(word: str) -> str:
    if word[-1:].isdigit():
        return "0"
    return next(filter(word.endswith, ENDINGS))


def usual_case(phrase: str) -> str:
    """How mixed-case prose would write it: "NATO MEETS IN NEW YORK", "NATO meets in New York"."""
    parts = _LETTERS.split(phrase.lower())
    words = parts[1::2]
    spelt = list(map(_spelling, words))
    for index, pair in enumerate(pairwise(words)):
        if name := load()["names"].get(" ".join(pair)):
            spelt[index : index + 2] = name.split()
    parts[1::2] = spelt
    return "".join(parts)


def _spelling(word: str) -> str:
    spellings = load()["spellings"]
    if word in spellings:
        return spellings[word]
    # A rare word with no English ending is most often a name.
    return word if ending(word) else word.capitalize()
