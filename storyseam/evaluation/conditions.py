"""The forms in which a labelled transcript is put to a model, and the way back to its labels."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from storyseam.errors import InputError
from storyseam.result import Result
from storyseam.text.sentences import split_text
from storyseam.transcript import Transcript
from storyseam.words import join_sentences, word_pattern

_INTERRUPTION = re.compile(r"--+|\N{EM DASH}|[-\N{EN DASH}](?!\w)")
_BETWEEN_WORDS = re.compile(r"\.\.+|[-/…\N{EN DASH}\N{EM DASH}]")
_PUNCTUATION = re.compile(r"[^\w\s']|(?<!\w)'|'(?!\w)")


def _without_dashes(text: str) -> str:
    return _INTERRUPTION.sub(" ", text)


def _bare(text: str) -> str:
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return _PUNCTUATION.sub(_if_combining, _BETWEEN_WORDS.sub(" ", text))


def _if_combining(sign: re.Match[str]) -> str:
    return sign[0] if unicodedata.category(sign[0]).startswith("M") else ""


GIVEN = "given"
#: The conditions that join a transcript into one untimed line, and what each does to the words.
_REWRITES: dict[str, Callable[[str], str]] = {
    "running": str,
    "no-dashes": _without_dashes,
    "bare": _bare,
}
CONDITIONS = (GIVEN, *_REWRITES)


def prepare(transcript: Transcript, condition: str) -> tuple[Transcript, Transcript]:
    """The labelled reference under ``condition``, and the same words as a model may see them."""
    if condition == GIVEN:
        return transcript, transcript.unlabelled()
    if condition not in _REWRITES:
        raise InputError(f"The condition {condition!r} is not one of {', '.join(CONDITIONS)}.")
    rewrite = _REWRITES[condition]
    # A sentence that was nothing but marks is gone, and so is a boundary that only it made.
    sentences = tuple(
        replace(sentence, text=" ".join(words))
        for sentence in transcript.sentences
        if (words := rewrite(sentence.text).split())
    )
    reference = replace(transcript, sentences=sentences)
    hidden = Transcript(transcript.id, split_text(_line(reference)), language=transcript.language)
    return reference, hidden


def word_positions(reference: Transcript, result: Result) -> tuple[NDArray, NDArray]:
    """How many of the reference's words precede each of its sentences, and each of the result's."""
    true = np.cumsum([0, *(sentence.word_count for sentence in reference.sentences[:-1])])
    if _same_sentences(reference, result):
        return true, true
    word_starts = [
        start + word.start()
        for sentence, start in zip(reference.sentences, _starts(reference), strict=False)
        for word in word_pattern(sentence.text).finditer(sentence.text)
    ]
    return true, np.searchsorted(word_starts, _offsets(result))


def sentence_positions(reference: Transcript, result: Result) -> tuple[NDArray, NDArray]:
    """Where each side's sentences begin, counted in the reference's: 2.5 is inside its third.

    Only letters and digits take up room, since a dash at a boundary may go to either side of it.
    """
    indexes = np.arange(len(reference.sentences))
    if _same_sentences(reference, result):
        return indexes, indexes
    letters = np.cumsum([0, *map(str.isalnum, _line(reference) + " ")])
    edges = letters[_starts(reference)]
    scale = np.arange(len(edges))
    return np.interp(edges[:-1], edges, scale), np.interp(letters[_offsets(result)], edges, scale)


def _line(transcript: Transcript) -> str:
    return join_sentences(sentence.text for sentence in transcript.sentences)


def _starts(transcript: Transcript) -> list[int]:
    """Where each sentence begins in the line, and then one past the line's end."""
    line, starts, end = _line(transcript), [], 0
    for sentence in transcript.sentences:
        starts.append(line.index(sentence.text, end))
        end = starts[-1] + len(sentence.text)
    return [*starts, end + 1]


def _same_sentences(reference: Transcript, result: Result) -> bool:
    return [s.text for s in reference.sentences] == [s.text for s in result.sentences]


def _offsets(result: Result) -> list[int]:
    offsets = [sentence.offsets[0] for sentence in result.sentences if sentence.offsets]
    if len(offsets) < len(result.sentences):
        raise ValueError(f"{result.id}: the result's sentences are not cut from the reference.")
    return offsets
