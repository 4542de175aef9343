"""The check behind all readers, so that an unknown format is not misread in silence.

It looks at what came out, not at how it was read, and at samples, so that its cost is bounded.
``speech_rate`` does the same for the times.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from storyseam.errors import InputError
from storyseam.formats.times import seconds

_WINDOWS, _WINDOW_CHARACTERS = 40, 400

#: What is no speech, by its name in a message. "We met at 10:30" and "She ran 2:14:04" are speech.
_DEBRIS = {
    "time stamps": re.compile(
        r"(?m)(?<![\d:])(?<!at )(?<!inaudible )(?<!crosstalk )"
        r"(?:0|\d\d|(?<![^\n\[(])\d)[:;]\d\d(?:[:;]\d\d(?:[:;.,]\d+)?|[.,]\d+)"
        r"|[\[(<{]\d{1,3}[:.]\d\d[\])>}]|\{\d+\}\{\d+\}"
        r"|(?<![^\s\[(])\d+\.\d+s?[ \t,|>-]{1,5}\d+\.\d+"
        r"|^\d{1,3}:\d\d(?![\d:]| ?[aApP]\.?[mM]\b)|^\d{3,}[ \t,;|]\d{3,}"
    ),
    "markup": re.compile(
        r"</\w{1,20}(?::\w{1,20})?>|<\w[\w:]{0,20}(?: \w[\w:-]{0,30}=| ?/>)|\{\\\w"
        r"|&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,5});|\]\(https?:"
    ),
    "keys": re.compile(
        r"""(?m)["'][\w-]{1,30}["']: ?[-\d"'\[{tfnTFN]|\b[a-z_]{2,30} ?= ?["'\d]"""
        r"""|^[ \t-]{0,12}[a-z_]{2,30}: (?:-?[\d.]+$|")|^[ \t]{0,12}[a-z_]{2,30} \{$"""
    ),
    "garbled characters": re.compile("[\x80-\x9f]"),
}
#: Every piece of a kind holds one of these, which are many times quicker to count.
_CLUES: dict[str, Callable[[str], int]] = {
    "time stamps": lambda text: len(re.findall(r"\d[:;.,|} \t][\d{]", text)),
    "markup": lambda text: sum(map(text.count, "<{&]")),
    "keys": lambda text: sum(map(text.count, ":={")),
    "garbled characters": lambda text: len(text) - len(text.encode("ascii", "ignore")),
}
_ANY_TIME = re.compile(
    r"(?<![\d:])(?<![Aa]t )(?<!inaudible )(?<!crosstalk )(\d{1,2}:\d\d(?::\d\d)?)"
    r"(?:(?<=:\d\d:\d\d)|(?! ?[aApP]\.?[mM]\b))"
)
#: So many pieces of debris to a word get a warning and, in text read as prose, a refusal.
_SOME, _FULL = 0.02, 0.08
_FEWEST_PIECES = 4

#: Six words in a row are speech, in whatever syntax.
_PHRASE = re.compile(r"(?<!\w)(?:[^\W\d_]{1,20}+[,.?!]? ){5,11}[^\W\d_]{1,20}+")
_MOST_DROPPED, _FEWEST_DROPPED_CHARACTERS = 0.25, 80

_FEWEST_REPEATED_WORDS = 20
_MOST_LINE_WORDS = 60


def of_prose(text: str) -> list[str]:
    """Warnings about text that no reader recognized. Raises if it is plainly not prose."""
    windows = _windows(text)
    warnings = _repeats([window.split("\n") for window in windows])
    for what, example, share in _debris(windows):
        cause = f"read as prose, it is full of {what}, such as {example!r}"
        if what == "garbled characters":
            warnings.append(f"{cause}. Save it as UTF-8")
        elif share >= _FULL:
            raise InputError(
                f"unknown format: {cause}. Convert it to WebVTT, SRT or CSV or, if it is prose, "
                "pass --input-format text."
            )
        else:
            warnings.append(f"{cause}, which count as words. Convert it to WebVTT, SRT or CSV")
    return warnings


def of_reading(source: str, cues: Sequence[str], spoken: str, input_format: str) -> list[str]:
    """Warnings about what a reader made of ``source``: its cues' text, and its sentences' text."""
    step = max(len(cues) // _WINDOWS, 10)
    warnings = _repeats([cues[first : first + 11] for first in range(0, len(cues), step)])
    fix = "Check --input-format, or convert it to WebVTT, SRT or CSV"
    for what, example, _ in _debris(_windows(spoken)):
        warnings.append(
            f"read as {input_format}, its words are full of {what}, such as {example!r}. "
            + ("Save it as UTF-8" if what == "garbled characters" else fix)
        )
    if dropped := _dropped(source, spoken):
        warnings.append(
            f"read as {input_format}, much of its text is left out, such as {dropped!r}. {fix}"
        )
    return warnings


def _windows(text: str) -> list[str]:
    """A short text whole, or evenly spaced pieces of a long one."""
    if len(text) <= _WINDOWS * _WINDOW_CHARACTERS:
        return [text]
    return [text[at : at + _WINDOW_CHARACTERS] for at in range(0, len(text), len(text) // _WINDOWS)]


def _debris(windows: Sequence[str]) -> Iterator[tuple[str, str, float]]:
    """Each kind that is common, with an example and its pieces to a word."""
    sample = " ".join(windows)
    clues = {what: count(sample) for what, count in _CLUES.items()}
    if max(clues.values()) < _FEWEST_PIECES:
        return
    words = max(len(sample.split()), 1)
    lines = sum(bool(line.strip()) for line in sample.split("\n"))
    # Long turns have few stamps to a word, but one to a line.
    common = min(_SOME * words, lines / 2) if lines >= _FEWEST_PIECES else _SOME * words
    for what, pattern in _DEBRIS.items():
        if clues[what] < max(_FEWEST_PIECES, common):
            continue
        found = pattern.findall(sample)
        if what == "time stamps":
            found = max(found, _running_times(sample), key=len)
        if len(found) >= max(_FEWEST_PIECES, common):
            yield what, found[0][:40], len(found) / words


def _running_times(sample: str) -> list[str]:
    """However they are written, stamps count up from line to line."""
    found = list(filter(None, map(_ANY_TIME.search, sample.split("\n"))))
    times = [seconds(match[1]) or 0 for match in found]
    steps = [later - time for time, later in pairwise(times) if later != time]
    counts_up = len(steps) >= _FEWEST_PIECES - 1 and sum(s > 0 for s in steps) >= 0.9 * len(steps)
    return [match[0] for match in found] if counts_up else []


def _repeats(runs: Sequence[Sequence[str]]) -> list[str]:
    runs = [[line for line in run if line and not line.isspace()] for run in runs]
    pairs = [pair for run in runs for pair in pairwise(run)]
    repeated = sum(
        _shown_again(_first_words(before), _first_words(line))
        for before, line in pairs
        if all(map(before.__contains__, line.split(maxsplit=3)[:3]))
    )
    if repeated < _FEWEST_REPEATED_WORDS:
        return []
    total = sum(len(_first_words(line)) for _, line in pairs)
    if repeated < 0.45 * total:
        return []
    return [
        f"{repeated / total:.0%} of its words repeat the line before, and count twice. Pass the "
        "original captions, or the recognizer's final results alone"
    ]


def _first_words(line: str) -> list[str]:
    return line.split()[:_MOST_LINE_WORDS]


def _shown_again(before: Sequence[str], line: Sequence[str]) -> int:
    """How many of a line's first words, three at least, open or close the line before."""
    if line[0] not in before:
        return 0
    pairs = zip(before, line, strict=False)
    opening = next((at for at, (old, new) in enumerate(pairs) if old != new), None)
    # Lines that only begin alike, as a speaker's name does, are no repeats.
    if opening is not None and opening >= max(5, 0.8 * len(before)):
        return opening
    counts = range(min(len(before), len(line)), 2, -1)
    return next((n for n in counts if before[-n] == line[0] and before[-n:] == line[:n]), 0)


def _dropped(source: str, spoken: str) -> str | None:
    """A phrase of the source that was not read, if there are many such."""
    windows = _windows(source)
    spoken = spoken.lower()
    missing, position = [], 0
    for phrase in (phrase for window in windows for phrase in _PHRASE.findall(window)):
        words = phrase.lower().split()
        # Any three words will do, since a label or a tag may stand among them.
        thirds = [" ".join(words[first : first + 3]) for first in range(4)]
        places = (spoken.find(third, start) for third in thirds for start in (position, 0))
        place = next((place for place in places if place >= 0), None)
        if place is None:
            missing.append(phrase)
        else:
            position = place
    lost = sum(map(len, missing)) * len(source) / max(sum(map(len, windows)), 1)
    is_much = lost > max(_FEWEST_DROPPED_CHARACTERS, _MOST_DROPPED * (lost + len(spoken)))
    return missing[len(missing) // 2] if is_much else None
