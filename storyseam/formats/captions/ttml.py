"""TTML, also known as DFXP, with its dialects EBU-TT, SMPTE-TT, IMSC and Apple's."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from storyseam.formats import xml_text
from storyseam.formats.cues import Cue, Reading, Word
from storyseam.formats.repeats import without_rolled_lines
from storyseam.formats.times import after, frame_seconds, seconds
from storyseam.words import has_unspaced_script

_ROOT = re.compile(r"<(?:\w+:)?tt[\s>]")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)(h|ms|m|s|f|t)")
_WITH_FRAMES = re.compile(r"(\d{1,4}:\d\d:\d\d)[:;](\d{1,4})(?:\.\d+)?")
_RUBY_NOTES = ("text", "textContainer", "delimiter")
_TIMED = ("body", "div", "p", "span")

Interval = tuple[float | None, float | None]


def is_ttml(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_ROOT.search(text))


def read(text: str, frame_rate: float | None) -> Reading:
    root = xml_text.parse(text)
    reading = Reading(language=root.get("lang"), source=text[max(text.find("body"), 0) :])
    clock = _Clock(root, frame_rate, reading)
    _mark_words(root)
    agents = {agent.get("id"): agent.findtext("name", "").strip() for agent in root.iter("agent")}
    cues = [
        cue._replace(speaker=agents.get(cue.speaker) or cue.speaker)
        for body in root.iter("body")
        for cue in _cues(body, clock.intervals(body), None)
    ]
    start = clock.time(root.findtext(".//documentStartOfProgramme", "").strip() or None)
    reading.cues = without_rolled_lines(_from_start_of_programme(cues, start or 0))
    return reading


class _Clock:
    """Turns the document's time expressions into seconds from its start."""

    def __init__(self, root: Element, frame_rate: float | None, reading: Reading) -> None:
        self._reading = reading
        stated = seconds(root.get("frameRate"))
        self._rate = stated or frame_rate or 30
        multiplier = [seconds(part) or 1 for part in root.get("frameRateMultiplier", "").split()]
        if len(multiplier) == 2:
            self._rate *= multiplier[0] / multiplier[1]
        self._rate = min(max(self._rate, 1), 1000)
        tick_rate = seconds(root.get("tickRate")) or (self._rate if stated else 1)
        self._units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
        self._units |= {"f": 1 / self._rate, "t": 1 / tick_rate}
        self._counts_frames = root.get("timeBase") == "smpte"
        self._drops_frames = root.get("dropMode") == "dropNTSC"
        self._has_labels = self._counts_frames and root.get("markerMode") == "discontinuous"

    def time(self, value: str | None) -> float | None:
        if value is None:
            return None
        if match := _OFFSET.fullmatch(value):
            return float(match[1]) * self._units[match[2]]
        if match := _WITH_FRAMES.fullmatch(value):
            if self._counts_frames:
                return frame_seconds(f"{match[1]}:{match[2]}", self._rate, self._drops_frames)
            return (seconds(match[1]) or 0) + int(match[2]) / self._rate
        if (time := seconds(value)) is None:
            self._reading.unreadable_time("a cue", value)
        return time

    def intervals(self, body: Element) -> dict[Element, Interval]:
        """The start and end of each element that has them, by itself or by its place."""
        written = {
            element: [self.time(element.get(key)) for key in ("begin", "end", "dur")]
            for element in body.iter()
            if element.tag in _TIMED and element.attrib
        }
        is_absolute = self._has_labels or _are_absolute(body, written)
        found: dict[Element, Interval] = {}

        def place(element: Element, origin: float) -> float:
            """Returns the time at which the element and its children are over."""
            begin, end, duration = written.get(element, (None, None, None))
            base = 0 if is_absolute else origin
            start = origin if begin is None else round(base + begin, 6)
            end = after(start, duration) if end is None else round(base + end, 6)
            follows_parent = origin > 0 and element.tag == "p" and "begin" not in element.attrib
            is_placed = begin is not None or duration is not None or follows_parent
            found[element] = (start if is_placed else None, end)
            is_sequence = element.get("timeContainer") == "seq"
            latest = start
            for child in element:
                if child.tag in _TIMED:
                    latest = max(latest, place(child, latest if is_sequence else start))
            return latest if end is None else end

        place(body, 0.0)
        return found


def _are_absolute(body: Element, written: dict[Element, list[float | None]]) -> bool:
    """Times should count from the parent's start, but Apple's count from the document's.

    That shows when all children lie inside their parents as written, and some would not otherwise.
    """
    overruns = False
    for parent in body.iter():
        first, last, _ = written.get(parent, (None, None, None))
        for child in parent if first and last else ():
            begin, end, _ = written.get(child, (None, None, None))
            if first and last and begin is not None:
                if begin < first - 0.5:
                    return False
                overruns |= first + (end or begin) > last + 0.001
    return overruns


def _mark_words(root: Element) -> None:
    """Spans with no space between them are syllables, unless the lines would then be one word."""
    lines = [line for line in root.iter("p") if sum("begin" in s.attrib for s in line) > 2]
    texts = (_text(line).strip() for line in lines)
    if sum(" " not in text and not has_unspaced_script(text) for text in texts) > len(lines) / 2:
        for span in (span for line in root.iter("p") for span in line if "begin" in span.attrib):
            span.set("unit", "word")


def _cues(
    element: Element,
    intervals: dict[Element, Interval],
    agent: str | None,
    end: float | None = None,
) -> Iterator[Cue]:
    """A parent's end and agent hold for its children."""
    start, own_end = intervals[element]
    end = end if own_end is None else own_end
    agent = element.get("agent", agent)
    if element.tag != "p":
        for child in element:
            if child.tag in ("div", "p"):
                yield from _cues(child, intervals, agent, end)
        return
    # EBU-TT may name the speakers of one subtitle span by span.
    for speaker, part in _by_agent(element, agent):
        lines = (" ".join(line.split()) for line in _text(part).split("\n"))
        words = [
            Word(" ".join(_text(span).split()), *intervals[span])
            for span in part.iter("span")
            if intervals.get(span, (None, None)) != (None, None) and not _holds_times(span)
        ]
        yield Cue("\n".join(filter(None, lines)), start, end, speaker, words=words)


def _by_agent(paragraph: Element, agent: str | None) -> list[tuple[str | None, Element]]:
    parts = [(agent, Element("p"))]
    parts[0][1].text = paragraph.text
    for child in paragraph:
        if child.get("agent", parts[-1][0]) != parts[-1][0]:
            parts.append((child.get("agent"), Element("p")))
        parts[-1][1].append(child)
    return [(speaker, part) for speaker, part in parts if len(parts) == 1 or _text(part).strip()]


def _holds_times(span: Element) -> bool:
    return any("begin" in child.attrib for child in span)


def _text(element: Element) -> str:
    """The words, with a line feed for each ``<br/>`` and for nothing else."""
    if element.tag == "br":
        return "\n"
    if element.tag not in ("p", "span") or element.get("ruby") in _RUBY_NOTES:
        return ""
    children = (_text(child) + (child.tail or "").replace("\n", " ") for child in element)
    # Apple marks each word as a unit, and writes no space.
    space = " " * ("unit" in element.attrib)
    return (element.text or "").replace("\n", " ") + "".join(children) + space


def _from_start_of_programme(cues: list[Cue], start: float) -> list[Cue]:
    """A subtitle before the start describes the file. If most are, times already count from it."""
    inside = [cue for cue in cues if cue.end is None or cue.end > start]
    if not start or len(inside) < len(cues) / 2:
        return cues

    def since(time: float | None) -> float | None:
        return None if time is None else max(round(time - start, 6), 0.0)

    return [
        cue._replace(
            start=since(cue.start),
            end=since(cue.end),
            words=[Word(text, since(first), since(last)) for text, first, last in cue.words],
        )
        for cue in inside
    ]
