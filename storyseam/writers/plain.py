"""Users' text made harmless: nothing in it may steer a terminal or end a line of a format."""

import re

# Control characters but for tab and line feed, direction overrides, and the lone surrogates that
# stand for undecodable bytes in a file's name.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Arabic and Hebrew captions wrap their lines in embeddings and isolates. They say nothing, and one
# that is left open would turn round what follows it.
_EMBEDDINGS = re.compile(r"[\u202a-\u202c\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    return printable(" ".join(_EMBEDDINGS.sub("", text).split()))
