"""CSV with one row a story, in which no cell runs as a formula."""

import csv
import io
import unicodedata

from storyseam.result import Result
from storyseam.writers.plain import one_line
from storyseam.writers.selection import numbered_stories

HEADER = (
    "id,story,first_sentence,last_sentence,start,end,confidence,title,keywords,kind,summary\r\n"
)


def render(result: Result, *, only_stories: bool = False) -> str:
    rows = io.StringIO()
    # Text is always quoted, because some locales split cells at a semicolon.
    csv.writer(rows, quoting=csv.QUOTE_NONNUMERIC).writerows(
        (
            _cell(result.id),
            number,
            story.first_sentence,
            story.last_sentence,
            _rounded(story.start),
            _rounded(story.end),
            _rounded(story.confidence),
            _cell(story.title),
            _cell(", ".join(story.keywords)),
            story.kind,
            _cell(story.summary),
        )
        for number, story in numbered_stories(result, only_stories).items()
    )
    return rows.getvalue()


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 3)


def _cell(text: str) -> str:
    text = one_line(text)
    # Spreadsheets take the full-width signs for formulas too.
    is_formula = unicodedata.normalize("NFKC", text[:1]).startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text
