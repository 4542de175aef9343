"""What is known of a transcript's tokens before its stories are."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, repeat

import numpy as np
from numpy.typing import NDArray

from storyseam.titles import lexicon
from storyseam.titles.lexicon import Kind, WordFeatures

_GAP = " | "
#: A sound note, which may run on into the next sentence, or a mark that no title crosses.
_INTERRUPTION = re.compile(r"\[[^\[\]]*\]?|\(|\)|--|—|…|\.\.\.|:(?= |$)")
_END_OF_NOTE = re.compile(r"^[^\[\]]*\]")
_CORE = re.compile(r"[$£€#]?\w(?:.*[\w%+#\u0300-\u036f])?|&")
#: ing, 's, ed, es, s and e, read backwards, so that the search can skip from word to word.
_INFLECTION = re.compile(r"\n(?:gni|s'|de|se|s|e)(?=\w{3})")
_SENTENCE_ENDS = tuple(".?!\"'”\N{RIGHT SINGLE QUOTATION MARK}")
_PAUSES = frozenset(",;:?!")
_KINDS = {word: int(kind) for word, kind in (lexicon.KINDS | {"": Kind.GAP}).items()}


class Tokens:
    """A gap stands before each sentence, and after the last."""

    def __init__(self, sentences: Sequence[str], language: str | None = None) -> None:
        self.sentences, self.language = sentences, language
        self.stopped = np.array([sentence.endswith(_SENTENCE_ENDS) for sentence in sentences])
        tokens, gaps = _GAP.split(), [0]
        for sentence in sentences:
            text = _END_OF_NOTE.sub(_GAP, sentence) if "]" in sentence else sentence
            tokens += (_INTERRUPTION.sub(_GAP, text) + _GAP).split()
            gaps.append(len(tokens) - 1)
        self.gaps = np.array(gaps)
        places: dict[str, int] = defaultdict(count().__next__)
        #: Each token's row in ``spellings``, ``words`` and ``table``.
        self.rows = np.fromiter(map(places.__getitem__, tokens), np.intp, len(tokens))
        self.spellings = list(places)
        self.words = normals(self.spellings)
        self.table = _table(self.spellings, self.words)


def core(token: str) -> str:
    """The token less the punctuation around it. "U.S." keeps its last stop."""
    if (word := token.rstrip(",.")).isalpha():
        return word
    match = _CORE.search(token)
    if not match:
        return ""
    return match[0] + "." if match[0][-2:-1] == "." and match[0][-1].isalpha() else match[0]


def normals(tokens: Sequence[str]) -> list[str]:
    cores = "".join([f"{token if token.isalpha() else core(token)}\n" for token in tokens])
    return cores.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").splitlines()


def stems(words: Sequence[str]) -> list[int]:
    """One number for a normal word and its inflections."""
    text = _INFLECTION.sub("\n", "\n".join([*words, ""])[::-1])[::-1]
    return [*map(zlib.crc32, text.encode(errors="replace").splitlines())]


def _table(tokens: list[str], words: list[str]) -> dict[str, NDArray]:
    rows, features = lexicon.word_features()
    kinds = np.fromiter(map(_KINDS.get, words, repeat(int(Kind.CONTENT))), np.intp)
    for at in np.flatnonzero(kinds == _KINDS["us"]).tolist():
        if words[at] == "us" and tokens[at].isupper():
            kinds[at] = Kind.CONTENT  # the country
    own = [rows[word if word in rows else " " + lexicon.ending(word)] for word in words]
    return dict(zip(WordFeatures._fields, features.take(own, axis=0).T, strict=True)) | {
        "stem": np.array(stems(words)),
        "width": np.fromiter(map(len, tokens), np.intp) + 1,
        "kind": kinds,
        "comma": np.array([token.rstrip("\"'”")[-1:] in _PAUSES for token in tokens]),
    }
