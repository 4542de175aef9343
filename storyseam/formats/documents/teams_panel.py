"""Text pasted from Teams's transcript panel.

Each caption stands under a line for screen readers: ``Ana Ruiz 1 minute 8 seconds``. A turn also
has a head: perhaps the speaker's initials or picture, the name, and ``1 minute 8 seconds1:08``.
"""

import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import meetings, passages

_UNIT_SECONDS = {"hour": 3600, "minute": 60, "second": 1}
_AMOUNT = re.compile(r"(\d{1,2}) (hour|minute|second)s?")
_TIME = rf"{_AMOUNT.pattern}(?: {_AMOUNT.pattern}){{0,2}}"
_SIGN = re.compile(rf"(?m)^{_TIME}\d{{1,2}}:\d\d(?::\d\d)?[ \t]*+$")
_HEAD = re.compile(rf"(?m)^(?:(?:[^\W\d_]{{1,2}}|!\[.*+)\n++)?(.{{1,80}}+)\n++{_TIME}[\d:]++$")
_CAPTION = re.compile(rf"(?m)^(?P<speaker>.{{1,80}}?) (?P<time>{_TIME})$")


def is_panel(text: str) -> bool:
    return bool(_SIGN.search(text))


def read(text: str) -> Reading:
    text = meetings.TEAMS_NOTICE.sub("", "\n".join(map(str.strip, text.split("\n"))))
    # Speech may end in "5 minutes" too, but does not open with a speaker's name.
    speakers = {head[1] for head in _HEAD.finditer(text)}
    text = _HEAD.sub("", text)
    captions = [match for match in _CAPTION.finditer(text) if match["speaker"] in speakers]
    cues = [
        Cue(words.strip(), _seconds(caption["time"]), speaker=caption["speaker"])
        for caption, words in zip(captions, passages.between(captions, text), strict=True)
    ]
    first = captions[0].start() if captions else 0
    return Reading(cues, warnings=meetings.beyond_a_heading(text[:first]), source=text[first:])


def _seconds(time: str) -> float:
    return float(sum(int(count) * _UNIT_SECONDS[unit] for count, unit in _AMOUNT.findall(time)))
