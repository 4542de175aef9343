"""The one protocol for a titler from outside, and the checks on what it gives."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

MAX_TITLE_CHARACTERS = 100
MAX_SUMMARY_CHARACTERS = 600

#: Control characters, halves of a surrogate pair, and the marks that reorder a line.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_QUOTED = re.compile(r'["“«]([^"“”«»]*)["”»]')

Reply = str | tuple[str, str] | None


class Titler(Protocol):
    """Any function of a story's text and its language (a BCP 47 code, or None if unknown).

    It is called for one story at a time, unless its attribute ``requests`` allows more at once.
    Results name it by its attribute ``name``, or else as the function is named.
    """

    def __call__(self, text: str, language: str | None, /) -> Reply:
        """A title, or a title and a summary. None leaves the story its built-in ones."""


class TitlerWarning(UserWarning):
    """Some stories kept their built-in titles."""

    stories = 0


_collected: ContextVar[list[TitlerWarning] | None] = ContextVar("titler_warnings", default=None)


@contextmanager
def collecting_warnings() -> Iterator[list[TitlerWarning]]:
    """Those of this thread alone, which ``warnings.catch_warnings`` cannot tell from others."""
    collected: list[TitlerWarning] = []
    before = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(before)


class NoTitleError(Exception):
    """A titler's reason for giving none. It holds nothing that the endpoint said."""


def name_of(titler: Titler) -> str:
    return str(getattr(titler, "name", None) or getattr(titler, "__name__", type(titler).__name__))


def ask(titler: Titler, texts: Sequence[str], language: str | None) -> list[tuple[str, str] | None]:
    """Each story's title and summary, or None. One warning counts the replies that were unfit."""
    faults: list[str] = []

    def attempt(text: str) -> tuple[str, str] | None:
        try:
            reply = titler(text, language)
            return None if reply is None else _checked(reply)
        except NoTitleError as error:
            faults.append(str(error))
            return None

    if (at_once := getattr(titler, "requests", 1)) > 1:
        threads = ThreadPoolExecutor(at_once)
        try:
            replies = list(threads.map(attempt, texts))
        finally:
            # After Ctrl-C, the rest are not wanted.
            threads.shutdown(wait=False, cancel_futures=True)
    else:
        replies = list(map(attempt, texts))
    if faults:
        reasons = "; ".join(f"{why}: {count}" for why, count in sorted(Counter(faults).items()))
        warning = TitlerWarning(
            f"{len(faults)} of {len(texts)} stories kept their built-in titles, since "
            f"{name_of(titler)} gave none that could be used ({reasons})."
        )
        warning.stories = len(faults)
        if (collected := _collected.get()) is None:
            warnings.warn(warning, stacklevel=2)
        else:
            collected.append(warning)
    return replies


def _checked(reply: object) -> tuple[str, str]:
    match reply:
        case str():
            title, summary = _one_line(reply), ""
        case (str() as first, str() as second):
            title, summary = _one_line(first), _one_line(second)
        case _:
            raise NoTitleError("malformed")
    if quoted := _QUOTED.fullmatch(title):
        title = quoted[1].strip()
    if not any(map(str.isalnum, title)):
        raise NoTitleError("empty")
    if len(title) > MAX_TITLE_CHARACTERS or len(summary) > MAX_SUMMARY_CHARACTERS:
        raise NoTitleError("too long")
    return title, summary


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())
