# ruff: noqa: RUF001
"""What a word is, for limits, tolerances and tables.

It is a run of characters between spaces. Where a script has no spaces, it is as many letters as
an average word has: two of Chinese or Japanese, and four of Thai, Lao, Burmese or Khmer.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_HAN_AND_KANA = _HAN + "\u3041-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = _HAN_AND_KANA + _SOUTHEAST_ASIAN
#: Full-width punctuation, which carries its own space.
_WIDE_MARKS = "、-〃〈-】〔-〟・！-／：-？"
_OPENERS = "“‘（《〈「『【〔"
#: The vowels and tones that are written on a letter of those four scripts.
_ON_A_LETTER = (
    "\u0e31\u0e33-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb3-\u0ebc\u0ec8-\u0ece\u102b-\u103e\u17b4-\u17d3"
)
#: From Thai on, less the punctuation of English. Unlike the exact class, it is quick to compile.
_MAY_BE_UNSPACED = "[^\0-\u0dff\u1800-\u2fff]"
#: In characters. A list of all the words would take ten times the memory of their text.
_PART = 1 << 17


def has_unspaced_script(text: str) -> bool:
    return _may_be_unspaced(text) and bool(_compiled(f"[{_UNSPACED}]").search(text))


def word_pattern(text: str) -> re.Pattern[str]:
    """Matches each word of ``text``, with its punctuation."""
    if not has_unspaced_script(text):
        return _compiled(r"\S+")
    letters = f"[{_HAN_AND_KANA}]{{1,2}}|(?:[{_SOUTHEAST_ASIAN}][{_ON_A_LETTER}]*){{1,4}}"
    return _compiled(rf"[{_OPENERS}]*(?:{letters})[^\s\w{_OPENERS}{_UNSPACED}]*|[^\s{_UNSPACED}]+")


def split_words(text: str) -> list[str]:
    return word_pattern(text).findall(text) if has_unspaced_script(text) else text.split()


def count_words(text: str, enough: float = float("inf")) -> int:
    """A long text is counted in parts, and no further once it has more than ``enough``."""
    if len(text) <= _PART:
        return len(text.split() if text.isascii() else split_words(text))
    words = start = 0
    while start < len(text) and words <= enough:
        between = _compiled(r"[\s。]").search(text, start + _PART // 2, start + _PART)
        end = between.end() if between else start + _PART
        words, start = words + count_words(text[start:end]), end
    return words


def join_lines(lines: Iterable[str]) -> str:
    """Cues or words as running text: a space between two, unless their script has none."""
    return _joined(lines, _UNSPACED)


def join_sentences(sentences: Iterable[str]) -> str:
    """As ``join_lines``, but Thai and its neighbours do end a sentence with a space."""
    return _joined(sentences, _HAN_AND_KANA)


def unwrapped(text: str) -> str:
    """On one line, with single spaces."""
    if not _may_be_unspaced(text):
        return " ".join(text.split())
    return join_lines(" ".join(line.split()) for line in text.split("\n") if line.strip())


def separator(before: str, after: str) -> str:
    """What ``join_lines`` puts between two lines."""
    return _separator(before, after, _UNSPACED)


def _joined(parts: Iterable[str], unspaced: str) -> str:
    parts = list(parts)
    spaced = " ".join(parts)
    if not _may_be_unspaced(spaced):
        return spaced
    return parts[0] + "".join(_separator(a, b, unspaced) + b for a, b in pairwise(parts))


def _separator(before: str, after: str, unspaced: str) -> str:
    left, right = before.rstrip("”’…—")[-1:], after.lstrip("“‘…—")[:1]
    if not _may_be_unspaced(left + right):
        return " "
    is_tight = _compiled(f"[{unspaced}{_WIDE_MARKS}]").match
    if all(is_tight(side) or side.isdigit() for side in (left, right)):
        return ""
    return "" if _compiled(f"[{_WIDE_MARKS}]").match(left) else " "


def _may_be_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_compiled(_MAY_BE_UNSPACED).search(text))


_compiled = cache(re.compile)
