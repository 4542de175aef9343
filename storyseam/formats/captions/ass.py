"""ASS and SSA subtitles, through pysubs2."""

import re
import warnings

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading
from storyseam.formats.repeats import without_rolled_lines

# pysubs2's own ``plaintext`` and ``is_drawing`` take time quadratic in a line's braces.
_OVERRIDES = re.compile(r"(\{[^{}]*+\})")
_SIGN = re.compile(r"(?i)(?:\s|;.*+)*+\[script info\]")
_DIALOGUE = re.compile(r"(?m)^[ \t]*+Dialogue:(.*)")
_FORMAT = re.compile(r"(?im)^[ \t]*+Format:(.{0,300}\btext)[ \t]*+$")
_USUAL_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_DRAWING_MODE = re.compile(r"\\p(\d)")


def is_ass(text: str) -> bool:
    return bool(_SIGN.match(text))


def read(text: str) -> Reading:
    from pysubs2 import SSAFile

    # Styles say nothing about speech, and a damaged one would cost the whole file.
    fields = _fields(text)
    events = "\n".join(_in_usual_order(line, fields) for line in _DIALOGUE.findall(text))
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = SSAFile.from_string(events, format_="ass")
    except ValueError as error:
        raise InputError(f"a Dialogue line is broken: {error!s:.100}. Correct it.") from None
    cues = (
        Cue(
            _speech(line.text),
            max(line.start, 0) / 1000,
            max(line.end, 0) / 1000,
            line.name or None,
        )
        for line in sorted(parsed, key=lambda line: line.start)
    )
    # A line is drawn again on each of its layers.
    return Reading(without_rolled_lines(list(dict.fromkeys(cues))), source=events)


def _fields(text: str) -> list[str]:
    stated = _FORMAT.search(text)
    names = (stated[1] if stated else _USUAL_FIELDS).lower().replace("actor", "name")
    return [name.strip() for name in names.split(",")]


def _in_usual_order(line: str, fields: list[str]) -> str:
    """pysubs2 ignores the Format line, which may leave fields out."""
    values = dict(zip(fields, line.split(",", len(fields) - 1), strict=False))
    start, end, name, text = (values.get(key, "") for key in ("start", "end", "name", "text"))
    return f"Dialogue: 0,{start.strip()},{end.strip()},,{name.strip()},0,0,0,,{text}"


def _speech(text: str) -> str:
    pieces = _OVERRIDES.split(text)
    kept, is_drawing = [pieces[0]], False
    for overrides, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        if modes := _DRAWING_MODE.findall(overrides):
            is_drawing = modes[-1] != "0"
        kept.append("" if is_drawing else piece)
    return re.sub(r"\\[Nn]", "\n", "".join(kept)).replace(r"\h", " ").strip()
