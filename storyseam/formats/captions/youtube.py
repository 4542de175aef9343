"""YouTube's own caption files: json3, and the XML of srv1, srv2 and srv3."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from storyseam.formats import xml_text
from storyseam.formats.captions.markup import plain
from storyseam.formats.cues import Cue, Reading, Word, end_at_next_start
from storyseam.formats.json_text import objects
from storyseam.formats.repeats import without_rolled_lines
from storyseam.formats.times import after, seconds


class _Event(NamedTuple):
    start: float | None
    duration: float | None
    #: Pieces of text, each with its time after the event's start.
    runs: list[tuple[str, float | None]]
    #: It goes on with the line before.
    appends: bool


def is_xml(text: str) -> bool:
    root = xml_text.root_name(text)
    return root == "timedtext" or (root == "transcript" and "<text " in text[:1000])


def is_json3(document: Any) -> bool:
    events = objects(document.get("events")) if isinstance(document, dict) else []
    return any("tStartMs" in event or "segs" in event for event in events)


def read_xml(text: str) -> Reading:
    elements = (each for each in xml_text.parse(text).iter() if each.tag in ("p", "text"))
    return _reading(map(_xml_event, elements))


def read_json3(documents: Sequence[Any]) -> Reading:
    return _reading(
        _Event(
            _from_ms(event.get("tStartMs", 0)),
            _from_ms(event.get("dDurationMs")),
            [
                (str(run.get("utf8") or ""), _from_ms(run.get("tOffsetMs")))
                for run in objects(event.get("segs"))
            ],
            bool(event.get("aAppend")),
        )
        for document in objects(documents)
        for event in objects(document.get("events"))
    )


def _xml_event(element: Element) -> _Event:
    if "start" in element.attrib:
        # srv1 has seconds, and escapes its text twice.
        start, duration = seconds(element.get("start")), seconds(element.get("dur"))
        return _Event(start, duration, [(plain(element.text or ""), None)], False)
    runs: list[tuple[str, float | None]] = [(element.text or "", None)]
    for child in element:
        runs.append(("\n" if child.tag == "br" else child.text or "", _from_ms(child.get("t"))))
        runs.append((child.tail or "", None))
    appends = "1" in (element.get("a"), element.get("append"))
    return _Event(_from_ms(element.get("t", 0)), _from_ms(element.get("d")), runs, appends)


def _reading(events: Iterable[_Event]) -> Reading:
    lines: list[list[_Event]] = []
    for event in events:
        if lines and event.appends:
            lines[-1].append(event)
        else:
            lines.append([event])
    # A styled line is drawn once for each of its outlines and shadows.
    cues = {cue[:3]: cue for cue in map(_cue, lines)}
    return Reading(without_rolled_lines(end_at_next_start(list(cues.values()))))


def _cue(line: Sequence[_Event]) -> Cue:
    text = "".join(run for event in line for run, _ in event.runs).replace("\u200b", "")
    last = next((event for event in reversed(line) if any(r.strip() for r, _ in event.runs)), None)
    end = after(last.start, last.duration) if last else None
    return Cue(text.strip(), line[0].start, end, words=list(_words(line)))


def _words(line: Sequence[_Event]) -> Iterator[Word]:
    for event in line:
        for index, (text, offset) in enumerate(run for run in event.runs if run[0].strip()):
            yield Word(text, after(event.start, offset or (None if index else 0)), None)


def _from_ms(value: Any) -> float | None:
    time = seconds(value)
    return time and time / 1000
