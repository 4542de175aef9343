"""JSON from Whisper, WhisperX, whisper.cpp and AWS Transcribe, and Podcasting 2.0 transcripts."""

from bisect import bisect_right
from typing import Any

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading, Word
from storyseam.formats.times import seconds


def format_of(document: Any) -> str | None:
    """Which of these formats a JSON document has. A bare list is taken for its segments."""
    fields = document if isinstance(document, dict) else {"segments": document}
    if "transcription" in fields:
        return "whisper-cpp"
    if isinstance(fields.get("results"), dict):
        return "aws"
    keys = {key for segment in _objects(fields.get("segments")) for key in segment}
    if "body" in keys:
        return "podcast"
    return "whisper" if "text" in keys or fields.get("segments") == [] else None


def read_whisper(document: Any) -> Reading:
    reading = Reading()
    # OpenAI's API lists the words beside the segments, not in them.
    loose = _words(document.get("words")) if isinstance(document, dict) else []
    position = 0
    for where, segment in _segments(document, "segments", "text", reading):
        start, end = (_time(segment.get(key), where, reading) for key in ("start", "end"))
        first = position
        while position < len(loose) and (loose[position].start or 0) < (end or 0):
            position += 1
        words = _words(segment.get("words")) or loose[first:position]
        reading.cues.append(Cue(segment["text"], start, end, _speaker(segment), words=words))
    return reading


def read_whisper_cpp(document: Any) -> Reading:
    reading = Reading()
    for where, segment in _segments(document, "transcription", "text", reading):
        start, end = _offsets(segment)
        if start is None or end is None:
            reading.warnings.append(f"{where}: cannot read its offsets; its words are kept")
        tokens = _objects(segment.get("tokens"))
        words = [Word(str(token.get("text", "")), *_offsets(token)) for token in tokens]
        reading.cues.append(Cue(segment["text"], start, end, _speaker(segment), words=words))
    return reading


def read_podcast(document: Any) -> Reading:
    reading = Reading()
    speaker = None
    for where, segment in _segments(document, "segments", "body", reading):
        start, end = (_time(segment.get(key), where, reading) for key in ("startTime", "endTime"))
        speaker = _speaker(segment) or speaker
        is_word = len(segment["body"].split()) == 1 and speaker is not None
        reading.cues.append(Cue(segment["body"], start, end, speaker, inline=is_word))
    return reading


def read_aws(document: Any) -> Reading:
    reading = Reading()
    results = document.get("results") if isinstance(document, dict) else None
    if not isinstance(results, dict):
        raise InputError('it has no "results" object, as AWS Transcribe writes.')
    # The older layout names speakers apart from the words.
    labels = results.get("speaker_labels")
    turns = sorted(
        (seconds(segment.get("start_time")) or 0.0, _speaker(segment, "speaker_label") or "")
        for segment in _objects(labels.get("segments") if isinstance(labels, dict) else None)
    )
    for where, item in _segments(results, "items", None, reading):
        content = next(iter(_objects(item.get("alternatives"))), {}).get("content")
        if not isinstance(content, str):
            reading.warnings.append(f"{where} has no content and is left out")
        elif item.get("type") == "punctuation" and reading.cues:
            reading.cues[-1] = reading.cues[-1]._replace(text=reading.cues[-1].text + content)
        else:
            start, end = (
                _time(item.get(key), where, reading) for key in ("start_time", "end_time")
            )
            speaker = _speaker(item, "speaker_label") or _speaker(item, "channel_label")
            if speaker is None and turns and start is not None:
                turn = bisect_right(turns, start, key=lambda turn: turn[0]) - 1
                speaker = turns[max(turn, 0)][1] or None
            reading.cues.append(Cue(content, start, end, speaker, inline=True))
    return reading


def _segments(
    document: Any, key: str, text_key: str | None, reading: Reading
) -> list[tuple[str, dict[str, Any]]]:
    """The usable objects of the list under ``key``, each with its place for messages."""
    listed = document.get(key) if isinstance(document, dict) else document
    if not isinstance(listed, list):
        raise InputError(f'it has no list of "{key}". Check --input-format, or export it again.')
    usable = []
    for index, segment in enumerate(listed):
        if isinstance(segment, dict) and (not text_key or isinstance(segment.get(text_key), str)):
            usable.append((f"{key}[{index}]", segment))
        else:
            reading.warnings.append(f"{key}[{index}] has no text and is left out")
    return usable


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _words(value: Any) -> list[Word]:
    return [
        Word(
            str(word.get("word") or word.get("text") or ""),
            seconds(word.get("start")),
            seconds(word.get("end")),
        )
        for word in _objects(value)
    ]


def _offsets(timed: dict[str, Any]) -> tuple[float | None, float | None]:
    offsets = timed.get("offsets")
    if not isinstance(offsets, dict):
        return None, None
    start, end = seconds(offsets.get("from")), seconds(offsets.get("to"))
    return start and start / 1000, end and end / 1000


def _time(value: Any, where: str, reading: Reading) -> float | None:
    time = seconds(value)
    if time is None and value is not None:
        reading.warnings.append(f"{where}: cannot read the time {value!r:.60}; its words are kept")
    return time


def _speaker(segment: dict[str, Any], key: str = "speaker") -> str | None:
    speaker = segment.get(key)
    return str(speaker).strip() or None if isinstance(speaker, str | int) else None
