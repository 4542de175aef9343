"""One JSON document, or several in a row as in JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from storyseam.errors import InputError

# Pasted JSON comes with comment lines and Markdown fences.
_SPACE = re.compile(r"(?:[\s\ufeff]|(?://|```).*)*+")
# ``[Music]`` and ``{laughs}`` open plain text.
_OPENING = re.compile(_SPACE.pattern + r"(?:\{(?![\w ]{1,40}\}|\\)|\[\s*+(?:[\[{]|\]\s*+\Z))")
_PYTHON = re.compile(r"[\[{\s]{1,20}'")


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def documents(text: str) -> Iterator[tuple[int, Any]]:
    """Each document, with the number of the line that it starts on."""
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            document, end = decoder.raw_decode(text, start)
        except ValueError as error:
            if _PYTHON.match(text, start):
                raise InputError(
                    "this is Python's printed form, not JSON. Write it with json.dump."
                ) from None
            raise InputError(f"its JSON is broken: {error}. Is the file complete?") from None
        yield line, document


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in what should be a list of them."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
