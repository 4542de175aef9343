"""TTML, also known as DFXP."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading, Word
from storyseam.formats.rolling import count_repeats
from storyseam.formats.times import seconds

_ROOT = re.compile(r"<(?:\w+:)?tt[\s>]")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d+)?)(h|ms|m|s|f|t)")
_WITH_FRAMES = re.compile(r"(\d+:\d\d:\d\d):(\d{1,4}(?:\.\d+)?)")


def is_ttml(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_ROOT.search(text))


def read(text: str) -> Reading:
    if "<!ENTITY" in text:
        raise InputError("it declares XML entities, which TTML does not use. Remove the DOCTYPE.")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise InputError(f"its XML is broken: {error}. Export it again.") from None
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(key): value for key, value in element.items()}
    document = _Document(root)
    cues = [cue for body in root.iter("body") for cue in document.cues(body, 0.0, None, None)]
    shown = [cue.text.split("\n") for cue in cues]
    repeats = count_repeats(shown, [(cue.end or 0) - (cue.start or 0) for cue in cues])
    return Reading(
        [
            cue._replace(text="\n".join(lines[count:]))
            for cue, lines, count in zip(cues, shown, repeats, strict=True)
        ],
        warnings=document.warnings,
    )


class _Document:
    def __init__(self, root: Element) -> None:
        self.warnings: list[str] = []
        self._agents = {
            agent.get("id"): agent.findtext("name", "").strip() for agent in root.iter("agent")
        }
        multiplier = [seconds(part) or 1 for part in root.get("frameRateMultiplier", "").split()]
        frame = 1 / (seconds(root.get("frameRate")) or 30)
        if len(multiplier) == 2:
            frame *= multiplier[1] / multiplier[0]
        tick_rate = seconds(root.get("tickRate"))
        tick = 1 / tick_rate if tick_rate else frame if "frameRate" in root.attrib else 1
        self._units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": frame, "t": tick}

    def cues(
        self, element: Element, origin: float, end: float | None, agent: str | None
    ) -> Iterator[Cue]:
        """Times count from the parent's start. Its end and agent hold for its children."""
        start, own_end = self._interval(element, origin)
        end = end if own_end is None else own_end
        agent = element.get("agent", agent)
        if start is not None:
            origin = start
        if element.tag != "p":
            for child in element:
                if child.tag in ("div", "p"):
                    yield from self.cues(child, origin, end, agent)
            return
        lines = (" ".join(line.split()) for line in _text(element).split("\n"))
        words = [
            Word(" ".join(_text(span).split()), *self._interval(span, origin))
            for span in element.findall("span")
        ]
        if origin and "begin" not in element.attrib:
            start = origin
        speaker = self._agents.get(agent) or agent
        yield Cue("\n".join(filter(None, lines)), start, end, speaker, words=words)

    def _interval(self, element: Element, origin: float) -> tuple[float | None, float | None]:
        begin, end, duration = (self._time(element.get(key)) for key in ("begin", "end", "dur"))
        if end is None and duration is not None:
            end = (begin or 0) + duration
        return (
            None if begin is None else round(origin + begin, 6),
            None if end is None else round(origin + end, 6),
        )

    def _time(self, value: str | None) -> float | None:
        if value is None:
            return None
        if match := _OFFSET.fullmatch(value):
            return float(match[1]) * self._units[match[2]]
        if match := _WITH_FRAMES.fullmatch(value):
            return (seconds(match[1]) or 0) + float(match[2]) * self._units["f"]
        if (time := seconds(value)) is None:
            self.warnings.append(f"cannot read the time {value[:60]!r}; the cue's words are kept")
        return time


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _text(element: Element) -> str:
    """The words, with a line feed for each ``<br/>`` and for nothing else."""
    if element.tag == "br":
        return "\n"
    if element.tag not in ("p", "span"):
        return ""
    children = (_text(child) + (child.tail or "").replace("\n", " ") for child in element)
    return (element.text or "").replace("\n", " ") + "".join(children)
