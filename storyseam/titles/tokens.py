"""Some stories' words as arrays, less their fillers, stutters and sound notes."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from storyseam.text.languages import is_english
from storyseam.titles.arrays import following, preceding
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import ALSO_ACRONYMS, FILLER_PAIRS, Role
from storyseam.titles.spellings import Mark, Shape, number, spellings_of, unpunctuated
from storyseam.words import has_unspaced_script, join_lines

#: A sound note, which may run on into the next sentence.
_NOTE = re.compile(r"\[[^\[\]]*\]?|^[^\[\]]*\]")
_DASH = re.compile(r"--+|—|…|\.\.\.+")


class Tokens:
    """An array has an entry for each token, unless its comment says otherwise."""

    def __init__(
        self, stories: Sequence[Sequence[str]], language: str | None, lexicon: Lexicon
    ) -> None:
        self.language, self.english, self.lexicon = language, is_english(language), lexicon
        self.sentences = list(chain.from_iterable(stories))
        split = split_sentences(self.sentences, language)
        self._written = list(chain.from_iterable(split))
        facts = spellings_of(lexicon, language).facts(self._written)
        self.word, role, shape = (facts[name].copy() for name in ("word", "role", "shape"))
        mark = np.maximum(facts["after"], following(facts["before"]))
        sentence = np.repeat(np.arange(len(split)), np.fromiter(map(len, split), np.intp))

        unread = role == Role.FILLER.value
        if self.english:
            role[self._acronyms(shape)] = Role.CONTENT
            unread |= _stutters(self.word, mark, sentence) | self._fillers(mark, sentence)

        #: Each token's place among all that ``split_sentences`` gives.
        self.places = kept = np.flatnonzero(~unread)
        #: A hash of the word in lower case, and one that its inflections share.
        self.word, self.stem = self.word[kept], facts["stem"][kept]
        #: Its row in the lexicon. Outside English, all share that of the empty ending.
        self.row = facts["row"][kept].astype(np.intp)
        self.role, self.letters, self.sentence = role[kept], facts["letters"][kept], sentence[kept]
        self.content = self.role <= Role.VAGUE.value

        #: Each story's first sentence and first token; then the number of each in all.
        self.sentence_edges = np.cumsum([0, *map(len, stories)])
        self.edges = np.searchsorted(self.sentence, self.sentence_edges)
        #: The number of stories, and of the tokens in each.
        self.stories, self.sizes = len(stories), np.diff(self.edges)
        self.story = np.repeat(np.arange(self.stories), self.sizes)
        self.position = np.arange(len(kept)) - self.spread(self.edges[:-1])

        mark = _marks_without(mark, kept, facts["letters"] == 0)
        ends = self.sentence != following(self.sentence, -1)
        #: Whether each story has punctuation. Without any, a "sentence" is cut anywhere.
        self.punctuated = 3 * self.totals(ends & (mark >= Mark.QUOTE.value)) >= self.totals(ends)
        least = np.where(self.spread(self.punctuated), ends * Mark.STOP.value, Mark.UNKNOWN.value)
        least[self.edges[1:][self.sizes > 0] - 1] = Mark.STOP
        self.mark = np.maximum(mark, least).astype(np.int8)

        shape = shape[kept]
        lower, capital, capitals = (self.totals(shape == each) for each in range(Shape.OTHER))
        # Captions in capitals still write "McCAIN".
        cased = (capitals <= lower + capital) & (capital + capitals > 0.005 * lower)
        self.shape = np.where(self.spread(cased), shape, np.int8(Shape.UNKNOWN))

    def __len__(self) -> int:
        return len(self.word)

    def spelling(self, token: int) -> str:
        """As written, less the punctuation around it."""
        return unpunctuated(self.written(token), self.english)[0]

    def joined(self, words: Iterable[str]) -> str:
        return " ".join(words) if self.english else join_lines(words)

    def written(self, token: int) -> str:
        return self._written[self.places.item(token)]

    def where(self, *words: str) -> NDArray:
        """Whether each token is one of these."""
        found = self.word == number(words[0])
        for word in words[1:]:
            found |= self.word == number(word)
        return found

    def totals(self, values: NDArray) -> NDArray:
        """Each story's sum over its tokens."""
        return np.add.reduceat(np.append(values, 0), self.edges[:-1]) * (self.sizes > 0)

    def spread(self, values: NDArray) -> NDArray:
        """Each story's value, at each of its tokens."""
        return np.repeat(values, self.sizes)

    def _acronyms(self, shape: NDArray) -> NDArray:
        capitals = shape == Shape.CAPITALS.value
        alone = capitals & ~preceding(capitals) & ~following(capitals)
        return self.where(*ALSO_ACRONYMS) & (alone | preceding(self.where("the")))

    def _fillers(self, mark: NDArray, sentence: NDArray) -> NDArray:
        pause = (mark >= Mark.COMMA.value) | (sentence != following(sentence))
        paused = preceding(pause, True)
        pairs = np.zeros(len(mark), bool)
        for first, second in FILLER_PAIRS:
            pairs |= self.where(first) & following(self.where(second))
        pairs &= paused | following(pause)
        # "What kind of test" needs it, and "we kind of test" does not.
        hedges = self.where("sort", "kind") & following(self.where("of"))
        pairs |= hedges & ~preceding(self.where("what", "which", "this", "some", "any", "new"))
        return pairs | preceding(pairs) | (self.where("like", "right") & paused & pause)


def split_sentences(sentences: Sequence[str], language: str | None) -> list[list[str]]:
    texts = (_NOTE.sub(" | ", s) if "[" in s or "]" in s else s for s in sentences)
    texts = (
        _DASH.sub(" | ", s) if "--" in s or ".." in s or "—" in s or "…" in s else s for s in texts
    )
    if not is_english(language) and has_unspaced_script(" ".join(sentences)):
        from storyseam.titles.unspaced import split_unspaced

        return split_unspaced(list(texts), language)
    return [text.split() for text in texts]


def _stutters(word: NDArray, mark: NDArray, sentence: NDArray) -> NDArray:
    """The first of "the the", and of "in the in the"."""
    found, runs_on = np.zeros(len(word), bool), mark < Mark.STOP.value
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
    around = (left_out | following(left_out)) & (mark == Mark.COMMA.value)
    return np.maximum.reduceat(mark * ~around, kept)
