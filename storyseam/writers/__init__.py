"""Results in the formats that people and other tools read. See docs/output-formats.md."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from storyseam.result import Result
from storyseam.writers import chapters, markdown, page, spreadsheet, table


@dataclass(frozen=True)
class Format:
    render: Callable[[Result], str]
    #: Endings of a file's name that choose this format. New files get the first.
    extensions: tuple[str, ...]
    #: What goes between two results, or None if a file holds only one.
    separator: str | None = None
    #: What a file starts with, however many results follow.
    header: str = ""


def _json_line(result: Result) -> str:
    # All but printable ASCII is escaped, so the text is exact and yet safe on a terminal.
    return json.dumps(result.to_dict()) + "\n"


FORMATS = {
    "text": Format(table.render, (".txt",), separator="\n"),
    "json": Format(_json_line, (".json", ".jsonl"), separator=""),
    "csv": Format(spreadsheet.render, (".csv",), separator="", header=spreadsheet.HEADER),
    "markdown": Format(markdown.render, (".md", ".markdown"), separator="\n"),
    "vtt": Format(chapters.webvtt, (".vtt",)),
    "podcast": Format(chapters.podcast, (".chapters.json",)),
    "youtube": Format(chapters.youtube, (".youtube.txt",)),
    "ffmetadata": Format(chapters.ffmetadata, (".ffmetadata", ".ffmeta")),
    "html": Format(page.render, (".html", ".htm")),
}


def format_of(file_name: str) -> str | None:
    """The format with the longest extension that ends this name."""
    matches = [
        (len(extension), name)
        for name, candidate in FORMATS.items()
        for extension in candidate.extensions
        if file_name.lower().endswith(extension)
    ]
    return max(matches)[1] if matches else None
