"""The formats by name, and how each is recognized. To add a text format, add its line here."""

import re
from collections.abc import Callable
from typing import NamedTuple

from storyseam.errors import InputError
from storyseam.formats import json_text, table
from storyseam.formats.archives import cnn, newsscape, tdt2
from storyseam.formats.captions import ass, blocks, broadcast, subtitles, ttml, youtube
from storyseam.formats.cues import Reading
from storyseam.formats.documents import (
    lrc,
    meetings,
    named_turns,
    podcast_html,
    teams_panel,
    timed_lines,
    youtube_panel,
)
from storyseam.formats.recognizers import choice, ctm


class TextFormat(NamedTuple):
    recognizes: Callable[[str], bool]
    read: Callable[..., Reading]
    #: It may hold time codes, so ``read`` takes the frame rate after the text.
    has_frames: bool = False


def _is_srt(text: str) -> bool:
    return blocks.is_srt(text) and not meetings.has_times_of_day(text)


#: The surest signs come first.
TEXT_FORMATS = {
    "vtt": TextFormat(blocks.is_vtt, subtitles.read, has_frames=True),
    "ass": TextFormat(ass.is_ass, ass.read),
    "scc": TextFormat(broadcast.is_scc, broadcast.read_scc),
    "newsscape": TextFormat(newsscape.is_newsscape, newsscape.read),
    "tdt2": TextFormat(tdt2.is_tdt2, tdt2.read),
    "youtube": TextFormat(youtube.is_xml, youtube.read_xml),
    "cnn": TextFormat(cnn.is_cnn, cnn.read),
    "podcast-html": TextFormat(podcast_html.is_podcast_html, podcast_html.read),
    "ttml": TextFormat(ttml.is_ttml, ttml.read, has_frames=True),
    "srt": TextFormat(_is_srt, subtitles.read, has_frames=True),
    "ctm": TextFormat(ctm.is_ctm, ctm.read),
    "lrc": TextFormat(lrc.is_lrc, lrc.read),
    "csv": TextFormat(table.is_table, table.read, has_frames=True),
    "meet": TextFormat(meetings.is_meet, meetings.read_meet),
    "teams-panel": TextFormat(teams_panel.is_panel, teams_panel.read),
    "teams": TextFormat(meetings.is_teams, meetings.read_teams, has_frames=True),
    "zoom": TextFormat(meetings.is_zoom, meetings.read_zoom),
    "youtube-panel": TextFormat(youtube_panel.is_panel, youtube_panel.read),
    "otter": TextFormat(named_turns.is_otter, named_turns.read_otter, has_frames=True),
    "named-lines": TextFormat(
        named_turns.is_named_lines, named_turns.read_named_lines, has_frames=True
    ),
    "timed-lines": TextFormat(timed_lines.is_timed_lines, timed_lines.read, has_frames=True),
}
INPUT_FORMATS = ("text", "corpus", *TEXT_FORMATS, "stl", "docx", *choice.NAMES)

CHAPTERS = "a chapters file, which holds no speech. Pass the transcript"
#: Files that would pass for plain text, and give nonsense.
_FOREIGN = {
    r"%PDF|\{\\rtf": "a PDF or RTF document. Save it as plain text",
    r"(?i:<\?xml|<!doctype|<html)": "HTML or XML that holds no known transcript. Save it as text",
    r"SPEAKER \S+ \d+ [\d.]+ [\d.]+ <NA>": "RTTM, which holds no words. Pass the transcript",
    r";FFMETADATA": CHAPTERS,
}
#: The formats from here on have no sign at their start, but cannot do without times.
_FIRST_KNOWN_BY_TIMES = "meet"
_CLOCK = re.compile(r"\d[:;]\d|\d\.\d++(?:\t|s? ?[-–])")  # noqa: RUF001


def format_of(text: str, name: str = "") -> str | None:
    """None for JSON, whose format shows only once it is parsed."""
    if json_text.is_json(text):
        return None
    for input_format, (recognizes, *_) in TEXT_FORMATS.items():
        if input_format == _FIRST_KNOWN_BY_TIMES and not _CLOCK.search(text):
            break
        if recognizes(text):
            return input_format
    for opening, what in _FOREIGN.items():
        if re.match(opening, text.lstrip()):
            raise InputError(f"unknown format. This is {what}.")
    # A table with no text column gets the table's message.
    is_table = name.lower().endswith((".csv", ".tsv")) and re.search(r"[,;\t]\S", text[:1000])
    return "csv" if is_table else "text"
