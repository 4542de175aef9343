"""The limit on the length of one transcript, which keeps any input within 4 GB of memory.

Reading costs more than all later steps, so a file is judged before it is read, by signs that are
quick to count.
"""

import os
from collections.abc import Sequence

from storyseam.errors import InputError
from storyseam.words import count_words

VARIABLE = "STORYSEAM_MAX_WORDS"
#: Three weeks of speech without a pause.
DEFAULT_MOST_WORDS = 5_000_000
#: So many times or tags, or values of JSON, take the memory of one word.
_FIELDS_A_WORD, _JSON_VALUES_A_WORD = 3, 4


def most_words() -> int:
    given = os.environ.get(VARIABLE) or str(DEFAULT_MOST_WORDS)
    digits = given.strip().replace(",", "").replace("_", "")
    if not (digits.isdecimal() and len(digits) < 20 and int(digits)):
        raise InputError(f"{VARIABLE} is {given!r}, but must be a whole number, 1 or more.")
    return int(digits)


def check_words(texts: Sequence[str]) -> None:
    """``texts`` make one transcript. One that is empty counts as a word."""
    if sum(map(len, texts)) + len(texts) > (most := most_words()):
        words = 0
        for text in texts:
            if (words := words + (count_words(text, most) or 1)) > most:
                raise _refusal("it has")


def check_markup(text: str) -> None:
    """Captions or a table, with their times and tags."""
    if len(text) > most_words():
        check_bulk(sum(map(text.count, " \n\t:<")) // _FIELDS_A_WORD)


def check_json(text: str) -> None:
    """An object or a list takes the memory of three values."""
    if len(text) > most_words():
        values = text.count(",") + 3 * (text.count("{") + text.count("["))
        if text.count('"sentences"') > 1:  # A corpus, whose sentences are kept as they are.
            values //= 2
        check_bulk(values // _JSON_VALUES_A_WORD)


def check_bulk(words: int) -> None:
    """Of a file that would take the memory of so many words."""
    if words > most_words():
        raise _refusal("with its times and markup, it comes to")


def _refusal(subject: str) -> InputError:
    return InputError(
        f"{subject} more than {most_words():,} words, the limit for one transcript. Split it or, "
        f"if there is memory to spare, set {VARIABLE} higher."
    )
