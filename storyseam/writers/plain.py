"""Users' text made harmless: nothing in it may steer a terminal or end a line of a format."""

import re

# Control characters but for tab and line feed, direction overrides, and the lone surrogates that
# stand for undecodable bytes in a file's name.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
