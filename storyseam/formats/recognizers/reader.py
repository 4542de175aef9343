"""One reader for the JSON of every recognizer, led by a ``Layout``."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from storyseam.formats.captions.markup import plain
from storyseam.formats.cues import Cue, Reading, Word, end_at_next_start
from storyseam.formats.recognizers import channels
from storyseam.formats.recognizers.choice import Found
from storyseam.formats.recognizers.json_times import JsonTimes
from storyseam.formats.recognizers.paths import Item, find, get, walk
from storyseam.formats.times import TimeReader, after

_PUNCTUATION_TYPES = ("punctuation", "punct")
#: Rev's, Speechmatics's and AssemblyAI's.
_INTERIM_MESSAGES = (
    ("type", "partial"),
    ("message", "AddPartialTranscript"),
    ("messagetype", "PartialTranscript"),
)
_TIME_KEYS = ("start", "begin", "time", "offset")


def read(found: Found, frame_rate: float | None) -> Reading:
    return _Reader(found, frame_rate).read()


class _Reader:
    def __init__(self, found: Found, frame_rate: float | None) -> None:
        self._layout, self._documents, self._items = found
        self._reading = Reading()
        written = (get(item, self._layout.start) for item, _ in self._items)
        self._times = JsonTimes(self._layout.unit, TimeReader(written, frame_rate))
        self._turns = self._listed_turns()

    def read(self) -> Reading:
        layout, reading = self._layout, self._reading
        by_channel = {name: self._cues(items) for name, items in self._by_channel().items()}
        reading.has_crosstalk = len(by_channel) > 1
        reading.cues = channels.interleaved(by_channel)
        reading.has_bare_times = self._times.are_bare
        reading.cuts_words = layout.cuts_words
        reading.language = self._language()
        first = next((item for item, _ in self._items if isinstance(item, dict)), {})
        if layout.unit is None:
            # AssemblyAI's utterances or words, saved without the rest.
            reading.likely_unit = "ms" if {"confidence", "start", "end"} <= first.keys() else None
            if get(first, layout.end) is None and not any(cue.speaker for cue in reading.cues):
                reading.cues = end_at_next_start(reading.cues)
        if not any(cue.start is not None or cue.words for cue in reading.cues):
            key = next(_time_keys(first), None)
            if key and not reading.warnings:
                reading.warnings.append(
                    f"its key {key[:40]!r} is not read as a time. Name the times start and end"
                )
        if layout.whole_text is not None:
            # A service's summaries and translations are no speech.
            reading.source = str(get(self._documents[0], layout.whole_text) or "")
        return reading

    def _by_channel(self) -> dict[str, list[tuple[int, Item, Any]]]:
        layout = self._layout
        grouped: dict[str, list[tuple[int, Item, Any]]] = {}
        # Deepgram's channels are known only by their place.
        listed = walk(self._documents, "results.channels.*")
        numbers = {id(channel): number for number, (channel, _) in enumerate(listed)}
        name = ""
        for index, (item, holder) in enumerate(self._items):
            if not isinstance(get(item, layout.text), str):
                if not layout.has_silences:
                    self._reading.warnings.append(f"item {index + 1} has no text and is left out")
            elif not (_is_interim(item) or _is_interim(holder)):
                # An item that names no channel, such as a comma, is in the last one's.
                name = _name(layout.channel, item, holder) or str(numbers.get(id(holder), name))
                grouped.setdefault(name, []).append((index, item, holder))
        return grouped

    def _cues(self, items: Sequence[tuple[int, Item, Any]]) -> list[Cue]:
        layout = self._layout
        is_words = layout.is_words or _are_words([get(item, layout.text) for _, item, _ in items])
        turns = self._turns
        cues: list[Cue] = []
        opening = ""
        for index, item, holder in items:
            text = get(item, layout.text)
            if layout.unit is None and ("<" in text or "&" in text):
                # Lists made from captions keep their tags, and YouTube escapes its text twice.
                text = " " * text.startswith(" ") + plain(plain(text))
            if is_words and not text.strip():
                continue
            if _is_punctuation(item, text, is_untimed=is_words and get(item, layout.start) is None):
                if item.get("attachesto") == "next" or not cues:
                    opening += text.strip()
                else:
                    cues[-1] = cues[-1]._replace(text=cues[-1].text + text.strip())
                continue
            start, end = self._interval(item, f"item {index + 1}")
            speaker = _name(layout.speaker, item, holder)
            speaker = None if speaker == layout.no_speaker else speaker
            if speaker is None and turns and start is not None:
                speaker = turns[max(bisect_right(turns, start, key=lambda t: t[0]) - 1, 0)][1]
            if speaker is None and cues and layout.speaker_holds:
                speaker = cues[-1].speaker
            words = [] if layout.is_words else self._words([item], layout.words)
            cues.append(Cue(opening + text, start, end, speaker, words=words, inline=is_words))
            opening = ">> " if item.get("speakerturnnext") else ""
        if layout.unit is None and not is_words and not any(cue.words for cue in cues):
            cues = _with_words(cues, self._words(self._documents, "words.* | word_segments.*"))
        elif layout.unit is None and is_words and len(self._documents) == 1:
            cues = _punctuated(cues, get(self._documents[0], "text"))
        return cues

    def _interval(self, item: Any, where: str | None = None) -> tuple[float | None, float | None]:
        layout = self._layout
        start, end = self._time(item, layout.start, where), self._time(item, layout.end, where)
        return start, after(start, self._time(item, layout.duration, where)) if end is None else end

    def _time(self, item: Any, paths: str, where: str | None) -> float | None:
        key, value = find(item, paths)
        if value is None or type(value) is list:
            return None
        time = self._times(key, value)
        if time is None and where:
            self._reading.unreadable_time(where, value)
        return time

    def _words(self, holders: Sequence[Any], paths: str) -> list[Word]:
        return [
            Word(str(get(word, self._layout.text) or ""), *self._interval(word))
            for word, _ in walk(holders, paths)
        ]

    def _listed_turns(self) -> list[tuple[float, str]]:
        """Amazon's older layout names the speakers apart from the words."""
        segments = walk(self._documents, "results.speaker_labels.segments.*")
        return sorted(
            (self._interval(segment)[0] or 0.0, name)
            for segment, _ in segments
            if (name := _name("speaker_label", segment, None))
        )

    def _language(self) -> str | None:
        document = self._documents[0]
        # Whisper then names the language that it translated from.
        if get(document, "params.translate") is True or get(document, "task") == "translate":
            return "en"
        places = [document, *(item for item, _ in self._items[:1])]
        stated = (get(place, self._layout.language) for place in places)
        return next((each for each in stated if isinstance(each, str) and each != "auto"), None)


def _is_interim(message: Any) -> bool:
    """A stream's guess at speech that a later message settles."""
    if type(message) is not dict:
        return False
    return (
        message.get("isfinal") is False
        or message.get("ispartial") is True
        or any(message.get(key) == value for key, value in _INTERIM_MESSAGES)
    )


def _is_punctuation(item: Item, text: str, is_untimed: bool) -> bool:
    if item.get("type") in _PUNCTUATION_TYPES:
        return item.get("attachesto") != "none"
    return is_untimed and not text.strip(".,;:?! ")


def _punctuated(cues: list[Cue], whole: Any) -> list[Cue]:
    """Asked for words alone, OpenAI's API has their punctuation only in the whole text."""
    if not isinstance(whole, str) or not 0.8 < len(whole.split()) / max(len(cues), 1) < 1.2:
        return cues
    is_bare = 2 * sum(cue.text.count(".") for cue in cues) < whole.count(".")
    if not is_bare or any(cue.speaker for cue in cues):
        return cues
    return [Cue(whole, cues[0].start, cues[-1].end, words=[Word(*cue[:3]) for cue in cues])]


def _name(paths: str, item: Item, holder: Any) -> str | None:
    name = get(item, paths)
    name = get(holder, paths) if name is None else name
    # A table's column of numbers comes out of pandas as floats.
    name = int(name) if type(name) is float and name.is_integer() else name
    return str(name).strip() or None if type(name) in (str, int) else None


def _time_keys(value: Any) -> Iterator[str]:
    """The keys that look as if they held times, at any depth."""
    if isinstance(value, list):
        yield from _time_keys(value[0] if value else None)
    elif isinstance(value, dict):
        for key, inner in value.items():
            if inner not in (None, []) and any(part in key for part in _TIME_KEYS):
                yield key
            yield from _time_keys(inner)


def _are_words(texts: Sequence[str]) -> bool:
    """Whether the items are single words. A Chinese line has no space either, but is longer."""
    words = [text for text in map(str.strip, texts) if text]
    are_short = sum(len(word.encode(errors="replace")) for word in words) < 15 * len(words)
    return are_short and sum(" " not in word for word in words) > 0.9 * len(words)


def _with_words(cues: Sequence[Cue], words: Sequence[Word]) -> list[Cue]:
    """OpenAI's API lists the words beside the segments, not in them."""
    placed, position = [], 0
    for cue in cues:
        first = position
        while position < len(words) and (words[position].start or 0) < (cue.end or 0):
            position += 1
        placed.append(cue._replace(words=words[first:position]))
    return placed
