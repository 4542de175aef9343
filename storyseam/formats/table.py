"""CSV and TSV with a text column, and Whisper's TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading
from storyseam.formats.times import TimeReader, after, is_bare

#: Each field's column names, best first, in lower case with letters only.
_COLUMNS = {
    field: names.split()
    for field, names in {
        "text": "text transcript sentence utterance caption content body",
        "start": """start starttime begin startms starts startseconds timestamp time starttimems
            starttimes starttimecode timecode timecodein tcin""",
        "end": """end endtime stop endms ends endseconds endtimems endtimes endtimecode
            timecodeout tcout""",
        "duration": "duration durationms durations",
        "speaker": "speaker speakername speakerlabel name",
        "story": "story",
    }.items()
}
_TIMES = ("start", "end", "duration")
#: A title and notes may stand above the header.
_HEADER_LINES = 10
_RULE = re.compile(r"[-:\s]*")


class _Header(NamedTuple):
    #: Counted from 0.
    line: int
    delimiter: str
    names: list[str]


def is_table(text: str) -> bool:
    # One line has no rows, even if "text" stands in it between commas.
    return "\n" in text.strip() and any(_has_rows(text, header) for header in _headers(text))


def read(text: str, frame_rate: float | None) -> Reading:
    headers = _headers(text)
    if not headers:
        raise InputError(
            f"no column is named {', '.join(_COLUMNS['text'])}. Name the one that holds the words "
            "'text', or pass --input-format text."
        )
    header = next((each for each in headers if _has_rows(text, each)), headers[0])
    columns = {
        field: header.names.index(name)
        for field, choices in _COLUMNS.items()
        for name in reversed(choices)
        if name in header.names
    }
    # Whisper's TSV has milliseconds.
    reading = Reading(likely_unit="ms", source="")
    rows = list(_cells(text, header, columns, reading))
    written = [cells[field] for _, cells in rows for field in _TIMES if cells.get(field)]
    read_time = TimeReader(written, frame_rate)
    in_ms = "start" in columns and header.names[columns["start"]].endswith("ms")
    reading.has_bare_times = not in_ms and all(map(is_bare, written))
    stories: dict[str, int] = {}
    story = None
    for where, cells in rows:
        start, end, duration = times = [read_time(cells.get(field)) for field in _TIMES]
        for field, time in zip(_TIMES[:2], times, strict=False):
            if time is None and cells.get(field):
                reading.unreadable_time(where, cells[field])
        end = after(start, duration) if end is None else end
        if in_ms:
            start, end = start and start / 1000, end and end / 1000
        if cells.get("story"):
            story = stories.setdefault(cells["story"], len(stories))
        reading.cues.append(Cue(cells["text"], start, end, cells.get("speaker") or None, story))
    return reading


def _cells(
    text: str, header: _Header, columns: dict[str, int], reading: Reading
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its cells by field."""
    line, delimiter, names = header
    for number, row in _rows(text.split("\n", line)[line], delimiter):
        where = f"line {line + number}"
        # Markdown has a rule under the header.
        if _names(row)[: len(names)] == names or _RULE.fullmatch("".join(row)):
            continue
        if "".join(row[len(names) :]).strip():
            if columns["text"] != len(names) - 1:
                raise InputError(f"{where} has more cells than the header. Quote its text.")
            row[columns["text"] :] = [delimiter.join(row[columns["text"] :])]
        if columns["text"] >= len(row):
            reading.warnings.append(f"{where} has no text cell and is left out")
            continue
        cells = {field: row[index].strip() for field, index in columns.items() if index < len(row)}
        # The space that opens a word, in a file of tokens.
        yield where, cells | {"text": row[columns["text"]].rstrip()}


def _headers(text: str) -> list[_Header]:
    """The lines that may be the header, those that name several known columns first."""
    found = []
    for number, line in enumerate(islice(io.StringIO(text[:100_000]), _HEADER_LINES)):
        delimiter = max(",;\t|", key=line.count)
        names = _names(line.split(delimiter))
        if set(names).isdisjoint(_COLUMNS["text"]):
            continue
        # Prose has commas too, and "Transcript" alone on a line is a heading.
        is_terse = len(names) > 1 and not re.search(r"[.?!:]\s*$|, ", line)
        if _is_known(names) or is_terse or (names == ["text"] and not number):
            while not names[-1]:
                names.pop()
            found.append(_Header(number, delimiter, names))
    return sorted(found, key=lambda header: not _is_known(header.names))


def _is_known(names: list[str]) -> bool:
    return sum(not set(names).isdisjoint(choices) for choices in _COLUMNS.values()) > 1


def _has_rows(text: str, header: _Header) -> bool:
    """Whether cells follow. Prose follows a title such as ``Episode 12 | Transcript``."""
    own, *below = text[:100_000].split("\n", header.line + 21)[header.line : header.line + 21]
    lines = [line for line in below if line.strip()]
    if len(header.names) == 1 or not lines:
        return len(header.names) == 1 or _is_known(header.names)
    delimiter = header.delimiter
    # In prose a comma or a semicolon follows a word, and a space follows it.
    may_be_prose = delimiter in ",;" and f"{delimiter} " not in own and len(header.names) == 2
    cell_end = re.compile(rf"{delimiter}(?! |$)|[\d\"]{delimiter}|^\S+{delimiter} [A-Z]")
    are_rows = [
        bool(cell_end.search(line)) if may_be_prose else delimiter in line for line in lines
    ]
    # A quoted cell may run over many lines.
    return (
        sum(are_rows) >= len(lines) / 2
        or f'{delimiter}"' in lines[0]
        or f'"{delimiter}' in lines[0]
    )


def _names(cells: list[str]) -> list[str]:
    return [re.sub("[^a-z]", "", cell.lower()) for cell in cells]


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows after the header, each with its line's number."""
    lines = [line for line in text.split("\n") if line.strip()]
    # Whisper's TSV has no quoting, so a quotation mark there is speech.
    is_unquoted = delimiter == "\t" and '""' not in text and '"' not in lines[0]
    is_unquoted = is_unquoted and all("\t" in line for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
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
