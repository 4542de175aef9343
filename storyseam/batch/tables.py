"""Flat tables, with a row for each story or turn. They are made from the stored results."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from storyseam.beam.worker import Record
from storyseam.words import join_sentences


class StoryTableRow(NamedTuple):
    story_id: str
    transcript_id: str
    source: str
    index: int  # type: ignore[assignment]
    start: float | None
    end: float | None
    kind: str
    title: str
    summary: str
    keywords: Sequence[str]
    speakers: Sequence[str]
    text: str
    confidence: float
    language: str | None
    model: str | None
    processed_at: datetime


class TurnTableRow(NamedTuple):
    turn_id: str
    transcript_id: str
    #: The story in which it begins.
    story_id: str
    source: str
    index: int  # type: ignore[assignment]
    start: float | None
    end: float | None
    speaker: str | None
    text: str
    confidence: float
    language: str | None
    #: None where the transcript marks its own turns.
    model: str | None
    processed_at: datetime


class Table(NamedTuple):
    row: Any
    #: A result's rows, but for ``processed_at``.
    fields: Callable[[Record], Iterator[Record]]

    def rows(self, record: Record, processed_at: datetime) -> Iterator[Record]:
        for fields in self.fields(record):
            fields["processed_at"] = processed_at
            yield {name: fields[name] for name in self.row._fields}


def _stories(record: Record) -> Iterator[Record]:
    turns = record["turns"]
    starts = [turn["first_sentence"] for turn in turns]
    for index, story in enumerate(record["stories"]):
        first, last = (bisect_right(starts, story[f"{end}_sentence"]) for end in ("first", "last"))
        heard = (turn["speaker"] for turn in turns[max(first - 1, 0) : last])
        yield _span_fields(record, story, index, "stories") | {
            "story_id": _story_id(record, index),
            # The first release stored neither.
            "kind": story.get("kind", "story"),
            "summary": story.get("summary", ""),
            "speakers": [*dict.fromkeys(filter(None, heard))],
        }


def _turns(record: Record) -> Iterator[Record]:
    starts = [story["first_sentence"] for story in record["stories"]]
    for index, turn in enumerate(record["turns"]):
        yield _span_fields(record, turn, index, "speakers") | {
            "turn_id": f"{record['transcript_id']}-t{index}",
            "story_id": _story_id(record, bisect_right(starts, turn["first_sentence"]) - 1),
        }


def _story_id(record: Record, index: int) -> str:
    return f"{record['transcript_id']}-s{index}"


def _span_fields(record: Record, span: Record, index: int, task: str) -> Record:
    sentences = record["sentences"][span["first_sentence"] : span["last_sentence"] + 1]
    return span | {
        "transcript_id": record["transcript_id"],
        "source": record["source"],
        "index": index,
        "text": join_sentences(sentence["text"] for sentence in sentences),
        "language": record.get("language"),
        "model": record["models"].get(task),
    }


#: By name, which is also that of the table's folder.
TABLES = {"stories": Table(StoryTableRow, _stories), "turns": Table(TurnTableRow, _turns)}
