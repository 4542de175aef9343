"""CSV and TSV with a text column, and Whisper's TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading
from storyseam.formats.times import seconds

#: Each field's column names, best first, in lower case with letters only.
_COLUMNS = {
    "text": ("text", "transcript", "sentence", "utterance", "caption", "content", "body"),
    "start": (
        "start",
        "starttime",
        "begin",
        "startms",
        "starts",
        "startseconds",
        "timestamp",
        "time",
    ),
    "end": ("end", "endtime", "stop", "endms", "ends", "endseconds"),
    "speaker": ("speaker", "speakername", "speakerlabel", "name"),
    "story": ("story",),
}
#: A title and notes may stand above the header.
_HEADER_LINES = 10
#: Whole numbers that would give each word this many seconds are milliseconds, as Whisper writes.
_SLOWEST_SECONDS_A_WORD = 20


def is_table(text: str) -> bool:
    return _header(text) is not None


def read(text: str) -> Reading:
    header = _header(text)
    if header is None:
        raise InputError(
            f"no column is named {', '.join(_COLUMNS['text'])}. Name the one that holds the words "
            "'text', or pass --input-format text."
        )
    line, delimiter, names = header
    columns = {
        field: names.index(name)
        for field, choices in _COLUMNS.items()
        for name in reversed(choices)
        if name in names
    }
    reading = Reading()
    stories: dict[str, int] = {}
    story = None
    for number, row in _rows(text.split("\n", line)[line], delimiter):
        where = f"line {line + number}"
        if _names(row) == names or not "".join(row).strip():
            continue
        if "".join(row[len(names) :]).strip():
            if columns["text"] != len(names) - 1:
                raise InputError(f"{where} has more cells than the header. Quote its text.")
            row[columns["text"] :] = [delimiter.join(row[columns["text"] :])]
        cells = {field: row[index].strip() for field, index in columns.items() if index < len(row)}
        if "text" not in cells:
            reading.warnings.append(f"{where} has no text cell and is left out")
            continue
        start, end = (_time(cells.get(field), where, reading) for field in ("start", "end"))
        if cells.get("story"):
            story = stories.setdefault(cells["story"], len(stories))
        reading.cues.append(Cue(cells["text"], start, end, cells.get("speaker") or None, story))
    if ("start" in columns and names[columns["start"]] == "startms") or _too_slow(reading.cues):
        reading.cues = [
            cue._replace(start=cue.start and cue.start / 1000, end=cue.end and cue.end / 1000)
            for cue in reading.cues
        ]
    return reading


def _header(text: str) -> tuple[int, str, list[str]] | None:
    """The header's line, counted from 0, the delimiter, and the columns' names."""
    known = {name for choices in _COLUMNS.values() for name in choices}
    for number, line in enumerate(islice(io.StringIO(text[:100_000]), _HEADER_LINES)):
        delimiter = max(",;\t|", key=line.count)
        names = _names(line.split(delimiter))
        if set(names).isdisjoint(_COLUMNS["text"]):
            continue
        # Prose has commas too, and "Transcript" alone on a line is a heading.
        is_terse = len(names) > 1 and not re.search(r"[.?!:]\s*$|, ", line)
        if len(known.intersection(names)) > 1 or is_terse or (names == ["text"] and not number):
            while not names[-1]:
                names.pop()
            return number, delimiter, names
    return None


def _names(cells: list[str]) -> list[str]:
    return [re.sub("[^a-z]", "", cell.lower()) for cell in cells]


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows after the header, each with its line's number."""
    lines = [line for line in text.split("\n") if line.strip()]
    # Whisper's TSV has no quoting, so a quotation mark there is speech.
    is_bare = delimiter == "\t" and '""' not in text and '"' not in lines[0]
    is_bare = is_bare and all("\t" in line for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
        skipinitialspace=text.startswith('"') or delimiter + " " in lines[0],
        strict=True,
    )
    try:
        for row in islice(rows, 1, None):
            yield rows.line_num, row
    except csv.Error as error:
        raise InputError(
            f"a quotation mark is out of place in row {rows.line_num} of the table ({error}). "
            "Quote the whole cell, and double the marks inside it."
        ) from None


def _time(cell: str | None, where: str, reading: Reading) -> float | None:
    time = seconds(cell)
    if cell and time is None:
        reading.warnings.append(f"{where}: cannot read the time {cell[:60]!r}; its words are kept")
    return time


def _too_slow(cues: list[Cue]) -> bool:
    times = [time for cue in cues for time in (cue.start, cue.end) if time is not None]
    if not times or not all(time.is_integer() for time in times):
        return False
    spoken = sum(cue.end - cue.start for cue in cues if cue.end and cue.start is not None)
    words = sum(len(cue.text.split()) for cue in cues)
    return (spoken or max(times) - min(times)) > _SLOWEST_SECONDS_A_WORD * words
