"""Scenarist SCC (North America's line-21 captions) and EBU STL (Europe's teletext), by ttconv."""

import io
import logging
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading
from storyseam.formats.repeats import rolled_lines, without_rolled_lines

_SCC_LINE = re.compile(r"(\d\d[:;]\d\d[:;]\d\d[:;.,]\d\d)((?:\s++[0-9A-Fa-f]{4})++)")
_SCC_PAINT_ON = re.compile(r"\s[19]429\b")
_STL_OPENING = re.compile(rb"[\d ]{3}STL\d\d\.01")
_STL_HEADER_BYTES, _STL_BLOCK_BYTES = 1024, 128
_STL_BLOCK_COUNT, _STL_START_OF_PROGRAMME = slice(238, 243), slice(256, 264)
_STL_TIME_IN, _STL_EXTENSION, _STL_CUMULATIVE, _STL_COMMENT = slice(5, 9), 3, 4, 15
_STL_TEXT, _STL_UNUSED = slice(16, None), b"\x8f"
_STL_SPACES, _STL_STYLES = re.compile(rb"[\x00-\x20]+"), re.compile(rb"[\x80-\x85]")

# It logs each oddity of layout. Lost words get a warning of ours.
logging.getLogger("ttconv").addHandler(logging.NullHandler())


def is_scc(text: str) -> bool:
    return text.lstrip().startswith("Scenarist_SCC")


def is_stl(data: bytes) -> bool:
    return bool(_STL_OPENING.match(data))


def read_scc(text: str) -> Reading:
    from ttconv.scc.reader import to_model

    reading = Reading()
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if match := _SCC_LINE.fullmatch(line.strip()):
            lines.append(f"{match[1]}\t{' '.join(match[2].split())}")
        elif line.strip() and not is_scc(line):
            reading.warnings.append(
                f"line {number} is no time code with byte pairs, and is left out"
            )
    codes = "\n".join(lines)
    screens = _cues(_converted(lambda: to_model(codes)))
    is_painted = bool(_SCC_PAINT_ON.search(codes))
    reading.cues = [_new_rows(*pair, is_painted) for pair in pairwise([Cue(""), *screens])]
    return reading


def _new_rows(before: Cue, screen: Cue, is_painted: bool) -> Cue:
    """One file may pop on, roll up and paint on by turns. The last two keep rows on screen."""
    shown, rows = before.text.split("\n"), screen.text.split("\n")
    if before.end != screen.start:
        return screen
    if is_painted:
        return screen._replace(text="\n".join(row for row in rows if row not in shown))
    # A row alone is new, even if its words are not.
    return screen._replace(text="\n".join(rows[rolled_lines(shown, rows) * (len(rows) > 1) :]))


def read_stl(data: bytes) -> Reading:
    from ttconv.stl.config import STLReaderConfiguration
    from ttconv.stl.reader import to_model

    if not is_stl(data) or len(data) < _STL_HEADER_BYTES:
        raise InputError("it lacks the header of an EBU STL file. Check --input-format.")
    header = bytearray(data[:_STL_HEADER_BYTES])
    header[_STL_BLOCK_COUNT] = b"99999"  # ttconv divides by it, and some tools write zero.
    ends = range(_STL_HEADER_BYTES + _STL_BLOCK_BYTES, len(data) + 1, _STL_BLOCK_BYTES)
    blocks = [bytearray(data[end - _STL_BLOCK_BYTES : end]) for end in ends]
    blocks = [block for block in blocks if block[_STL_COMMENT] != 1]
    for before, block in pairwise([bytearray(_STL_BLOCK_BYTES), *blocks]):
        block[_STL_TEXT] = _with_single_spaces(block, before)
        # ttconv drops a subtitle that lies within another, unless it opens a cumulative set.
        block[_STL_CUMULATIVE] = block[_STL_CUMULATIVE] or 1
    subtitles = [
        b"%02d%02d%02d%02d" % tuple(block[_STL_TIME_IN])
        for block in blocks
        if block[_STL_EXTENSION] == 0xFF and block[_STL_CUMULATIVE] < 2
    ]
    # A subtitle before the start describes the file. If most are, times already count from it.
    start = bytes(header[_STL_START_OF_PROGRAMME])
    inside = sum(time_in >= start for time_in in subtitles)
    counts_from_start = start.isdigit() and inside >= len(subtitles) / 2
    settings = STLReaderConfiguration(program_start_tc="TCP" if counts_from_start else None)
    document = _converted(lambda: to_model(io.BytesIO(header + b"".join(blocks)), settings))
    cues = _cues(document)
    reading = Reading(without_rolled_lines(cues), language=document.get_lang())
    if (lost := (inside if counts_from_start else len(subtitles)) - len(cues)) > 0:
        reading.warnings.append(f"{lost} of its subtitles have impossible times and are left out")
    if len(data) % _STL_BLOCK_BYTES:
        reading.warnings.append("it ends inside a subtitle, which is left out. Is it complete?")
    return reading


def _with_single_spaces(block: bytearray, before: bytearray) -> bytes:
    """Teletext shows a control code as a space, but ttconv drops all spaces that have company."""
    text = _STL_SPACES.sub(b" ", _STL_STYLES.sub(b"", block[_STL_TEXT].rstrip(_STL_UNUSED)))
    if before[_STL_TEXT].rstrip(_STL_UNUSED).endswith(b" "):
        text = text.lstrip(b" ")
    return text.ljust(len(block[_STL_TEXT]), _STL_UNUSED)


def _converted(convert: Callable[[], Any]) -> Any:
    try:
        return convert()
    except MemoryError:
        raise
    except Exception as error:  # ttconv has no error of its own for a damaged file.
        raise InputError(f"its caption data is broken ({error!r:.100}). Export it again.") from None


def _cues(document: Any) -> list[Cue]:
    from ttconv.model import Br, P, Text

    cues = []
    for paragraph in document.get_body().dfs_iterator():
        if not isinstance(paragraph, P):
            continue
        parts = list(paragraph.dfs_iterator())
        text = "".join(
            part.get_text() if isinstance(part, Text) else "\n" * isinstance(part, Br)
            for part in parts
        )
        # A cumulative subtitle has its times in its parts.
        timed = [part for part in parts if not isinstance(part, Text | Br)]
        start = next((part.get_begin() for part in timed if part.get_begin() is not None), None)
        end = paragraph.get_end() or max((part.get_end() or 0 for part in timed), default=0)
        lines = filter(None, (" ".join(line.split()) for line in text.split("\n")))
        cues.append(Cue("\n".join(lines), _seconds(start), _seconds(end or None)))
    return sorted(cues, key=lambda cue: cue.start or 0)


def _seconds(time: Any) -> float | None:
    return None if time is None else round(float(time), 3)
