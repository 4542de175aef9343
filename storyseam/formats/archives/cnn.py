# ruff: noqa: RUF001
"""Pages of transcripts.cnn.com."""

import html
import re

from storyseam.formats.cues import Cue, Reading
from storyseam.text.speaker_marks import FullNames

_BODY = re.compile(r"""(?is)class=["']?cnnBodyText[^<>]{0,200}>(.*?)(?:</p>|</div>|\Z)""")
_LINE_BREAK = re.compile(r"(?i)<(?:br|p)\b[^<>]*+>")
_TAG = re.compile(r"<[/!A-Za-z][^<>]*+>")
_BOILERPLATE = re.compile(
    r"^[^\S\n]*+(?:Aired \w+ \d+, \d{4}|THIS IS A RUSH TRANSCRIPT|TO ORDER A VIDEO OF THIS).*"
    r"|\[\d\d:\d\d:\d\d\]|\(COMMERCIAL BREAK\)",
    re.MULTILINE,
)
_MARK = re.compile(
    r"""\((?P<clip>BEGIN|END)[ ](?:OF[ ])?(?:VIDEO|AUDIO)[A-Z ,]{0,40}\)
    | (?:^|(?<=[.?!")\-][ ]))
      (?P<name>(?:(?:Mc|Mac|De|Di|La|Le)?[A-Z][A-ZÀ-Þ'’\-]{0,30}+\.?[ ]){0,5}
               (?:Mc|Mac|De|Di|La|Le)?[A-Z][A-ZÀ-Þ'’\-]{1,30}+(?:[ ]\#?\d)?)
      (?:[ ]?\([^()\n]{1,40}\))?
      (?:,[ ]?(?:[^a-z:\n(]|\([^()\n]{1,40}\)|Mc){2,120}+)?
      :(?!\d)""",
    re.MULTILINE | re.VERBOSE,
)
_SOUND_NOTE = re.compile(r"\([^()]*\)")


def is_cnn(text: str) -> bool:
    return text.lstrip().startswith("<") and "cnnBodyText" in text


def read(text: str) -> Reading:
    body = _BOILERPLATE.sub("", _body(text))
    body = "\n".join(" ".join(line.split()) for line in body.split("\n"))
    cues: list[Cue] = []
    names = FullNames()
    position, speaker, before_clip = 0, None, None
    for mark in [*_MARK.finditer(body), None]:
        for paragraph in body[position : mark.start() if mark else None].split("\n"):
            # Laughter after a clip does not hand the floor back.
            voice = cues[-1].speaker if cues and _SOUND_NOTE.fullmatch(paragraph) else speaker
            if paragraph.strip():
                cues.append(Cue(paragraph + "\n\n", speaker=voice))
        if mark:
            position = mark.end()
            if mark["name"]:
                speaker = names.resolve(mark["name"])
            elif mark["clip"] == "BEGIN":
                before_clip = speaker
            else:
                speaker = before_clip or speaker
    return Reading(cues, source=body)


def _body(page: str) -> str:
    """The transcript's paragraphs, one a line. (``html.parser`` is quadratic on broken tags.)"""
    markup = "<br>".join(_BODY.findall(page)).replace("\n", " ")
    return html.unescape(_TAG.sub("", _LINE_BREAK.sub("\n", markup)))
