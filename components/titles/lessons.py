"""Parsed sentences as what the grammar's network learns from."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyseam.components.titles.lexicon import ending_rows
from storyseam.components.titles.whole_phrases import Node, Tree
from storyseam.titles.grammar import LONGEST_RUN, NO_PHRASE, Tag, possible_runs, without_asides
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.spellings import Mark, Shape
from storyseam.titles.spoken import split_sentences
from storyseam.titles.tokens import Tokens

BATCH_WORDS = 1024
_STRETCH_WORDS = 128
#: The shares of the text that lose their case, and their punctuation; of the words, their identity.
_CASELESS, _BARE, _RARE = 0.3, 0.15, 0.04

Parsed = tuple[str, Sequence[Node]]


class Lessons:
    """Parsed sentences as one stream of the titler's tokens, with what the parser said of them."""

    def __init__(self, parsed: Sequence[Parsed], lexicon: Lexicon) -> None:
        split = split_sentences([text for text, _ in parsed], None)
        tokens = Tokens.of([[text for text, _ in parsed]], None, lexicon)
        self._role, self._shape = tokens.role, tokens.shape
        self._mark, self._row = tokens.mark, tokens.row
        self.endings = ending_rows([spelling.lower() for spelling in lexicon.spellings])

        token_at = np.full(sum(map(len, split)), -1)
        token_at[tokens.spoken.places] = np.arange(len(tokens))
        self._tags = np.full((len(tokens) + 1, Tag.COUNT), -1, np.float32)
        phrases: dict[int, tuple[int, float]] = {}
        done = 0
        for (text, nodes), words in zip(parsed, split, strict=True):
            found = token_at[done : done + len(words)].tolist()
            done += len(words)
            tree, firsts, lasts = Tree(nodes), {}, {}
            asides = set(tree.asides())
            for token, (first, last) in zip(found, _nodes_of(words, text, nodes), strict=True):
                if token >= 0 and first <= last:
                    firsts[first] = lasts[last] = token
                    self._tags[token] = _tags(nodes, first, last, asides)
            for first, last, form, worth in tree.phrases():
                if first in firsts and last in lasts:
                    phrases[_key(firsts[first], lasts[last])] = form, worth
                    if lasts[last] - firsts[first] < LONGEST_RUN:
                        for edge in (firsts[first], Tag.BEGINS), (lasts[last], Tag.ENDS):
                            self._tags[edge] = max(self._tags[edge], worth)
        self._keys = np.array(sorted(phrases))
        self._forms, self._worth = np.array([phrases[key] for key in self._keys.tolist()]).T

    def __len__(self) -> int:
        return len(self._row)

    def batches(self, random: np.random.Generator) -> Iterator[tuple[dict, dict]]:
        """One epoch. Some of the text is shown as captions and recognizers write it."""
        offset = random.integers(min(_STRETCH_WORDS, len(self) - BATCH_WORDS + 1))
        starts = random.permutation(
            np.arange(offset, len(self) - _STRETCH_WORDS + 1, _STRETCH_WORDS)
        )
        size = BATCH_WORDS // _STRETCH_WORDS
        for chosen in starts[: len(starts) // size * size].reshape(-1, size):
            at = (chosen[:, None] + np.arange(_STRETCH_WORDS)).ravel()
            draw = np.repeat(random.random(size), _STRETCH_WORDS)
            bare = (draw > _CASELESS - 0.8 * _BARE) & (draw < _CASELESS + 0.2 * _BARE)
            marks = np.where(bare, Mark.UNKNOWN, self._mark[at])
            marks[_STRETCH_WORDS - 1 :: _STRETCH_WORDS] = Mark.STOP
            rows, tags = self._row[at], self._tags[at]
            rare = (random.random(len(at)) < _RARE) & (self._role[at] == 0)
            kept, joined = without_asides(marks, tags[:, Tag.ASIDE])
            anywhere = np.ones(len(kept))
            firsts, lasts = possible_runs(self._role[at][kept], joined, anywhere, anywhere)
            inputs = {
                "rows": np.where(rare, self.endings[rows], rows),
                "shapes": np.where(draw < _CASELESS, Shape.UNKNOWN, self._shape[at]),
                "marks": marks,
                "kept": kept,
                "firsts": firsts,
                "lasts": lasts,
            }
            yield (
                {name: values.astype(np.int32) for name, values in inputs.items()},
                {"tags": tags, "forms": self._targets(at[kept][firsts], at[kept][lasts])},
            )

    def _targets(self, firsts: NDArray, lasts: NDArray) -> NDArray:
        keys = _key(firsts, lasts)
        found = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        worth = np.where(self._keys[found] == keys, self._worth[found], 0)
        targets = np.zeros((len(keys), NO_PHRASE + 1), np.float32)
        targets[np.arange(len(keys)), self._forms[found].astype(int)] = worth
        targets[:, NO_PHRASE] = 1 - worth
        return targets


def _key(first: Any, last: Any) -> Any:
    return first << 32 | last


def _nodes_of(words: list[str], text: str, nodes: Sequence[Node]) -> Iterator[tuple[int, int]]:
    """The first and last node of each word, less the punctuation around it."""
    offsets, done = [node.offset for node in nodes], 0
    for word in words:
        core = re.search(r"[$£€#]?\w(.*[\w%])?|&", word)
        if core and (start := text.find(core[0], done)) >= 0:
            done = start + len(core[0])
            yield bisect_left(offsets, start), bisect_left(offsets, done) - 1
        else:
            yield 0, -1


def _tags(nodes: Sequence[Node], first: int, last: int, asides: set[int]) -> list[float]:
    node = nodes[first]
    opens = first == 0 or not nodes[first - 1].text[-1].isalnum()
    tags = {
        Tag.NOUN: any(each.tag.startswith("NN") for each in nodes[first : last + 1]),
        Tag.NAME: node.text[0].isupper() and (not opens or node.tag.startswith("NNP")),
        Tag.PERSON: node.entity == "PERSON",
        Tag.PARTICIPLE: node.tag == "VBN",
        Tag.GERUND: node.tag == "VBG",
        Tag.ASIDE: first in asides,
        Tag.FINITE: node.tag in ("VBZ", "VBP", "VBD", "MD"),
    }
    return [tags.get(tag, 0) for tag in range(Tag.COUNT)]
