# ruff: noqa: RUF001
"""Words in the scripts that have no spaces between them."""

import re
from collections.abc import Sequence
from functools import cache

import budoux

_OPENERS, _CLOSERS = "“‘（《「『【", "，。、；：？！”’（）》」』】"
#: BudouX keeps some punctuation inside a phrase.
_PIECE = re.compile(rf"[{_OPENERS}]*[^\s{_OPENERS}{_CLOSERS}]+[{_CLOSERS}]*")
#: It may also cut a number or a Latin word.
_IN_A_NUMBER = re.compile(r"(?<=[0-9A-Za-z.])\n(?=[0-9A-Za-z.%])")


def split_unspaced(sentences: Sequence[str], language: str | None) -> list[list[str]]:
    parse = _parser(language).parse
    spaced = ("\n".join(parse(" ".join(sentence.split()))) for sentence in sentences)
    return [_PIECE.findall(_IN_A_NUMBER.sub("", text)) for text in spaced]


@cache
def _parser(language: str | None) -> budoux.Parser:
    loaders = {"ja": budoux.load_default_japanese_parser, "th": budoux.load_default_thai_parser}
    return loaders.get(language or "", budoux.load_default_simplified_chinese_parser)()
