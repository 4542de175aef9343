"""Results in the formats that people and other tools read. See docs/output-formats.md."""

import json
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from storyseam.errors import InputError
from storyseam.result import Result
from storyseam.writers import chapters, markdown, own_output, page, spreadsheet, table


@dataclass(frozen=True)
class Format:
    #: Takes a result, and the options that ``configured`` gives it.
    render: Callable[..., str]
    #: Whether a file's text reads as output in this format, and so may give way to this result.
    recognizes: Callable[[str, Result], bool]
    #: Endings of a file's name that choose this format. New files get the first.
    extensions: tuple[str, ...]
    #: What goes between two results, or None if a file holds only one.
    separator: str | None = None
    #: What a file starts with, however many results follow.
    header: str = ""


def _json_line(result: Result, *, only_stories: bool = False) -> str:
    if only_stories:
        message = 'json keeps every kind, since its stories cover every sentence. Filter by "kind".'
        warnings.warn(message, stacklevel=2)
    # All but printable ASCII is escaped, so the text is exact and yet safe on a terminal.
    return json.dumps(result.to_dict()) + "\n"


FORMATS = {
    "text": Format(table.render, own_output.is_table, (".txt",), separator="\n"),
    "json": Format(_json_line, own_output.is_json, (".json", ".jsonl"), separator=""),
    "csv": Format(
        spreadsheet.render, own_output.is_csv, (".csv",), separator="", header=spreadsheet.HEADER
    ),
    "markdown": Format(
        markdown.render, own_output.is_markdown, (".md", ".markdown"), separator="\n"
    ),
    "vtt": Format(chapters.webvtt, own_output.is_webvtt, (".vtt",)),
    "podcast": Format(chapters.podcast, own_output.is_podcast, (".chapters.json",)),
    "youtube": Format(chapters.youtube, own_output.is_youtube, (".youtube.txt",)),
    "ffmetadata": Format(chapters.ffmetadata, own_output.is_ffmetadata, (".ffmetadata", ".ffmeta")),
    "html": Format(page.render, own_output.is_page, (".html", ".htm")),
}


def configured(name: str, *, only_stories: bool = False, media: str | None = None) -> Format:
    """The format of this name, whose ``render`` takes a result alone. ``media`` is a URL."""
    if name not in FORMATS:
        raise InputError(f"{name!r} is no output format. Choose from {', '.join(FORMATS)}.")
    render = FORMATS[name].render
    if only_stories:
        render = partial(render, only_stories=True)
    if media is not None:
        if name != "html":
            raise InputError("--media is for the page. Add --format html, or -o NAME.html.")
        render = partial(render, media=media)
    return replace(FORMATS[name], render=render)


def format_of(file_name: str) -> str | None:
    """The format with the longest extension that ends this name."""
    matches = [
        (len(extension), name)
        for name, candidate in FORMATS.items()
        for extension in candidate.extensions
        if file_name.lower().endswith(extension)
    ]
    return max(matches)[1] if matches else None
