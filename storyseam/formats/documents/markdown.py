"""Take off the Markdown that notes and exports put around names and times."""

import re

_FRONT_MATTER = re.compile(r"\A\s*+---\n(?:\w[\w -]{0,40}:.*+\n(?:[ -] .*+\n)*+)++---\n")
# "f**k" and "*laughs*" are speech.
_BOLD = re.compile(r"(?<![\w*])(\*\*\*?|__)([^\s*_][^\n]{0,200}?)\1")
_MARKED_TIME = re.compile(r"(?<!\w)([*_`])([\[(]?\d{1,2}:[\d:.]{2,10}[\])]?:?)\1")
_MARKED_NAME = re.compile(r"(?m)^([*_])([^\W\d][^\n*_]{0,60})\1(?=:? [\[(]?\d{1,2}:\d\d)")
_LINKED_TIME = re.compile(r"\[\[?(\d{1,2}:[\d:.]{2,10})\]?\]\((?:https?:|#)[^()\s]{0,300}\)")
_QUOTE_OR_NUMBER = re.compile(r"(?m)^(?:> |\d{1,4}\. (?=\*\*|\[))")
_ESCAPE = re.compile(r"\\([-.!#+=*_\[\]()<>~])")
_ANCHOR = re.compile(r"(?m) \{#[^{}\s]{1,80}\}$")
_HEADING_MARKS = re.compile(r"(?m)^#{1,6} +")
#: A title or a section's name. One ``#`` further down opens a line of song.
_HEADING = re.compile(r"(?m)^(?:\A#|#{2,6}) (?!.*\d:\d\d).*+$(?!\s{1,9}[# \[(]{0,5}[\d:]++[\])]?$)")
_SPACES_ALONE = re.compile(r"\n[ \t]++(?![^\n])")


def plain(text: str) -> str:
    """All prose with a time in it comes here, so a pattern is tried only if its sign is there."""
    text = _FRONT_MATTER.sub("", text).lstrip()
    if "> " in text or "**" in text or ". [" in text:
        text = _QUOTE_OR_NUMBER.sub("", text)
    text = _LINKED_TIME.sub(r"[\1]", text)
    if "*" in text or "_" in text or "`" in text:
        for emphasis in (_BOLD, _MARKED_TIME, _MARKED_NAME):
            text = emphasis.sub(r"\2", text)
    text = _ESCAPE.sub(r"\1", text)
    if "#" in text:
        text = _ANCHOR.sub("", text)
        headings = _HEADING.findall(text)
        # Headings that come back are speakers' names.
        if len(set(headings)) == len(headings):
            text = _HEADING.sub("", text)
        text = _HEADING_MARKS.sub("", text)
    return _SPACES_ALONE.sub("\n", text).lstrip()
