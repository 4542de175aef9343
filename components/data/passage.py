"""A run of encoded sentences: what the examples stage cuts, joins and writes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN, Floats
from storyseam.text.sentences import UNIT_WORDS
from storyseam.text.tokenizer import CONTINUES_WORD, Ids, TextPreparation


class Side(IntEnum):
    """The columns of what else training knows of a sentence."""

    #: Its place in ``KINDS``, or ``UNKNOWN``.
    KIND = 0
    #: 1 in a bulletin, 0 in a conversation, or ``UNKNOWN``.
    NEWS = 1
    #: Whether a turn begins here, or ``UNKNOWN``. It stays when the evidence is hidden.
    TURN = 2
    #: Its corpus's number, from 1; or 0; or ``UNKNOWN`` if it has no labels.
    CORPUS = 3
    #: What the decoder will add to the log odds of a boundary here.
    BIAS = 4
    #: A teacher's probability of a boundary here, or ``UNKNOWN``; and of one between news stories.
    TAUGHT = 5
    TAUGHT_NEWS = 6


NO_SIDE = np.array([UNKNOWN, UNKNOWN, UNKNOWN, 0, 0, UNKNOWN, 0], np.float32)


@dataclass(frozen=True)
class Passage:
    #: All the tokens, end to end. The other fields have a row for each sentence.
    ids: Ids
    sizes: Ids
    words: Ids
    #: A topic, or 1 where a story or turn begins.
    labels: Ids
    #: A number for each speaker.
    voices: Ids
    evidence: Floats
    side: Floats = field(default_factory=lambda: NO_SIDE)

    def __post_init__(self) -> None:
        if self.side.ndim == 1:
            object.__setattr__(self, "side", np.tile(self.side, (len(self), 1)))

    def __len__(self) -> int:
        return len(self.sizes)

    def with_side(self, columns: Mapping[Side, float | NDArray]) -> "Passage":
        side = self.side.copy()
        for column, values in columns.items():
            side[:, column] = values
        return replace(self, side=side)

    def part(self, first: int, end: int) -> "Passage":
        return list(self.split([first, end]))[1]

    def split(self, starts: Sequence[int] | NDArray) -> Iterator["Passage"]:
        """The parts between ``starts``, which lie after the first sentence."""
        offsets = np.concatenate([[0], np.cumsum(self.sizes)])
        rows = [getattr(self, each.name) for each in fields(self)[1:]]
        for first, end in pairwise([0, *starts, len(self)]):
            yield Passage(self.ids[offsets[first] : offsets[end]], *(r[first:end] for r in rows))

    def windows(self, tokens: int, random: np.random.Generator) -> Iterator["Passage"]:
        """Parts of about ``tokens`` each, cut at other places every time."""
        if len(self.ids) <= tokens:
            return iter([self])
        # A batch is padded to its most sentences, so very short ones count for more.
        costs = np.cumsum(np.maximum(self.sizes, 10))
        return self.split(np.flatnonzero(np.diff((costs + random.integers(tokens)) // tokens)) + 1)

    def cut_short(self, random: np.random.Generator) -> "Passage":
        """As a live feed has it: the last sentence stops early, but keeps its last token."""
        lost = int(random.integers(max(self.sizes[-1] - 1, 1)))
        sizes = np.append(self.sizes[:-1], self.sizes[-1] - lost).astype(np.int32)
        kept = np.delete(self.ids, np.arange(len(self.ids) - 1 - lost, len(self.ids) - 1))
        return replace(self, ids=kept, sizes=sizes)

    @staticmethod
    def join(parts: Sequence["Passage"]) -> "Passage":
        names = (each.name for each in fields(Passage))
        return Passage(*(np.concatenate([getattr(p, name) for p in parts]) for name in names))


def every_spelling(preparation: TextPreparation) -> list[str]:
    """In the order of ids. An id with no spelling of its own counts as an ordinary word."""
    tokens = preparation.spellings()
    return [tokens.get(id_, "word") for id_ in range(preparation.vocabulary_size)]


class Unpunctuator:
    """Makes a passage of gaps look like a recognizer's bare output, cut into even units.

    Units run across sentences and stories, and each boundary moves to the nearest unit.
    """

    def __init__(self, preparation: TextPreparation) -> None:
        spellings = every_spelling(preparation)
        self._apostrophe = np.array([token == "'" for token in spellings])
        self._spoken = np.array([any(map(str.isalnum, token)) for token in spellings])
        self._continues = np.array([token.startswith(CONTINUES_WORD) for token in spellings])
        self._separator = preparation.separator
        if self._separator is not None:
            self._spoken[self._separator] = False

    def __call__(self, passage: Passage, random: np.random.Generator) -> Passage:
        kept = self._spoken[passage.ids]
        if random.random() < 0.8:  # Most recognizers keep the apostrophe of "don't".
            kept |= self._apostrophe[passage.ids]
        ids = passage.ids[kept]
        if not len(ids):
            return passage
        apostrophes = self._apostrophe[ids]
        opens_word = ~(self._continues[ids] | apostrophes | np.roll(apostrophes, 1))
        opens_word[0] = True
        unit_words = UNIT_WORDS + random.integers(-2, 3)
        places = np.cumsum(opens_word) - 1 + random.integers(unit_words)
        sizes = np.bincount(places // unit_words)

        first_tokens = np.cumsum(passage.sizes) - passage.sizes
        firsts = np.searchsorted(np.flatnonzero(kept), first_tokens).clip(max=len(ids) - 1)
        nearest = ((places[firsts] + unit_words // 2) // unit_words).clip(max=len(sizes) - 1)
        labels = np.zeros(len(sizes), np.int32)
        labels[nearest[passage.labels > 0]] = 1

        words = np.bincount(places[opens_word] // unit_words).astype(np.int32)
        sentences = np.repeat(np.arange(len(passage)), passage.sizes)[kept]
        middles = sentences[np.cumsum(sizes) - sizes // 2 - 1]
        voices, side = passage.voices[middles], passage.side[middles]
        side[:, Side.TURN] = UNKNOWN
        if passage.side[0, Side.TAUGHT] != UNKNOWN:
            for column in (Side.TAUGHT, Side.TAUGHT_NEWS):
                side[:, column] = np.bincount(nearest, passage.side[:, column], len(sizes)).clip(
                    0, 1
                )
        evidence = np.full((len(sizes), EVIDENCE_CHANNELS), UNKNOWN, np.float32)
        bare = Passage(ids, sizes.astype(np.int32), words, labels, voices, evidence, side)
        if self._separator is None:
            return bare
        separated = np.insert(ids, np.cumsum(sizes), self._separator)
        return replace(bare, ids=separated, sizes=bare.sizes + 1)
