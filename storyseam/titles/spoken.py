"""Some sentences' words as arrays, less their fillers, stutters and sound notes.

None of it depends on where the stories begin, so it is made while a model finds that out.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyseam.text.languages import is_english
from storyseam.text.spans import Spans
from storyseam.titles.arrays import changes, following, preceding, sorted_with
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import (
    ALSO_ACRONYMS,
    CUES,
    FILLER_PAIRS,
    ONWARD_VERBS,
    OWN_PRONOUNS,
    REPORTING_VERBS,
    Role,
)
from storyseam.titles.spellings import Mark, Shape, number, spellings_of
from storyseam.words import has_unspaced_script

#: A sound note, which may run on into the next sentence.
_NOTE = re.compile(r"\[[^\[\]]*\]?|^[^\[\]]*\]")
_DASH = re.compile(r"--+|—|…|\.\.\.+")
#: A phrase runs on past a remark in brackets, but not past words that were lost.
_REMARK = re.compile(r"(?<=\w) \((?!(?i:inaudible|unintelligible|crosstalk))[^()]{1,80}\)")
_CUE_REACH = 6
_PUT_OFF_WORDS = 12


class Spoken:
    """An array has an entry for each token, unless its comment says otherwise."""

    def __init__(self, sentences: Sequence[str], language: str | None, lexicon: Lexicon) -> None:
        self.language, self.english, self.lexicon = language, is_english(language), lexicon
        self.sentences = sentences
        #: All that ``split_sentences`` gives, end to end.
        self.written = Spans(_spaced(sentences, language))
        facts = spellings_of(lexicon, language).facts(self.written)
        word, role, shape = (facts[name].copy() for name in ("word", "role", "shape"))
        mark = np.maximum(facts["after"], following(facts["before"]))
        sentence = np.arange(len(sentences)).repeat(self.written.counts)

        unread = role == Role.FILLER
        if self.english:
            reports = preceding(_among(word, *REPORTING_VERBS) & (mark <= Mark.UNKNOWN))
            role[reports & _among(word, *OWN_PRONOUNS)] = Role.LINK
            role[_acronyms(word, shape)] = Role.CONTENT
            role[_put_off(word, mark, sentence) & ~unread] = Role.CHATTER
            unread |= _stutters(word, mark, sentence) | _fillers(word, mark, sentence)

        #: Each token's place in ``written``.
        self.places = kept = np.flatnonzero(~unread)
        #: A hash of the word in lower case.
        self.word = word[kept]
        #: A hash that the word's inflections share.
        self.stem = facts["stem"][kept]
        #: Its row in the lexicon. Outside English, all share that of the empty ending.
        self.row = facts["row"][kept].astype(np.intp)
        self.role, self.letters, self.sentence = role[kept], facts["letters"][kept], sentence[kept]
        self.content = self.role <= Role.VAGUE
        self.shape, self.mark = shape[kept], _marks_without(mark, kept, facts["letters"] == 0)
        self.ends_sentence = self.sentence != following(self.sentence, -1)

        #: The content tokens, by stem and then in order; and which of those is its stem's first.
        stems, self.by_stem = sorted_with(self.stem, np.flatnonzero(self.content))
        self.opens_stem = changes(stems)
        cues = _among(self.word, *CUES).cumsum()
        #: Whether it comes soon after a word such as "about".
        self.cued = cues > np.append(np.zeros(_CUE_REACH, int), cues)[: len(cues)]


def split_sentences(sentences: Sequence[str], language: str | None) -> list[list[str]]:
    return list(map(str.split, _spaced(sentences, language)))


def _spaced(sentences: Sequence[str], language: str | None) -> Sequence[str]:
    """With spaces between words, a bar for each sound note or dash, and no remarks in brackets."""
    whole = " ".join(sentences)
    if "[" in whole or "]" in whole:
        sentences = [_NOTE.sub(" | ", s) if "[" in s or "]" in s else s for s in sentences]
    if " (" in whole:
        sentences = [_REMARK.sub("", s) if " (" in s else s for s in sentences]
    for dash in ("--", "...", "—", "…"):
        if dash in whole:
            sentences = [_DASH.sub(" | ", s) if dash in s else s for s in sentences]
    if not is_english(language) and has_unspaced_script(whole):
        from storyseam.titles.unspaced import split_unspaced

        return list(map(" ".join, split_unspaced(sentences, language)))
    return sentences


def _among(word: NDArray, *words: str) -> NDArray:
    found = word == number(words[0])
    for other in words[1:]:
        found |= word == number(other)
    return found


def _acronyms(word: NDArray, shape: NDArray) -> NDArray:
    capitals = shape == Shape.CAPITALS
    alone = capitals & ~preceding(capitals) & ~following(capitals)
    return _among(word, *ALSO_ACRONYMS) & (alone | preceding(_among(word, "the")))


def _put_off(word: NDArray, mark: NDArray, sentence: NDArray) -> NDArray:
    """As in "Before we get to the budget, how was Spain?", which is not about the budget."""
    found = np.zeros(len(word), bool)
    for at in np.flatnonzero(word[:-4] == number("before")).tolist():
        who, verb, link = word[at + 1 : at + 4, None]
        if _among(who, "we", "i") & _among(verb, *ONWARD_VERBS) & _among(link, "to", "into", "on"):
            near = slice(at, at + _PUT_OFF_WORDS)
            pauses = np.flatnonzero((mark[near] >= Mark.COMMA) & (sentence[near] == sentence[at]))
            # With no pause, nothing tells where that subject ends.
            found[at : at + (pauses[0] + 1 if len(pauses) else 0)] = True
    return found


def _fillers(word: NDArray, mark: NDArray, sentence: NDArray) -> NDArray:
    pause = (mark >= Mark.COMMA) | (sentence != following(sentence))
    paused, after = preceding(pause, True), following(word)
    pairs = np.zeros(len(mark), bool)
    for first, second in FILLER_PAIRS:
        pairs |= _among(word, first) & _among(after, second)
    pairs &= paused | following(pause)
    # "What kind of test" needs it, and "we kind of test" does not.
    hedges = _among(word, "sort", "kind") & _among(after, "of")
    pairs |= hedges & ~preceding(_among(word, "what", "which", "this", "some", "any", "new"))
    return pairs | preceding(pairs) | (_among(word, "like", "right") & paused & pause)


def _stutters(word: NDArray, mark: NDArray, sentence: NDArray) -> NDArray:
    """The first of "the the", and of "in the in the"."""
    found, runs_on = np.zeros(len(word), bool), mark < Mark.STOP
    for size in (1, 2, 3):
        same = np.zeros(len(word), bool)
        same[:-size] = (word[:-size] == word[size:]) & (sentence[:-size] == sentence[size:])
        same &= runs_on
        begins = same
        for _ in range(size - 1):
            begins = same & following(begins)
        for _ in range(size):
            found |= begins
            begins = preceding(begins)
    return found


def _marks_without(mark: NDArray, kept: NDArray, is_mark: NDArray) -> NDArray:
    """A word takes the marks of what is left out after it, but for the commas around a filler."""
    if not len(kept):
        return mark[kept]
    left_out = ~is_mark
    left_out[kept] = False
    around = (left_out | following(left_out)) & (mark == Mark.COMMA)
    return np.maximum.reduceat(mark * ~around, kept)
