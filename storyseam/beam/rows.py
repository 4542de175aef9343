"""Results and rejects as rows. Their annotations are the Beam schema, and the Parquet one."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Optional, get_args, get_origin

from storyseam.words import join_sentences

# ruff: noqa: UP045 (Beam's schemas know Optional, but not X | None in every place)


class Models(NamedTuple):
    stories: Optional[str]
    speakers: Optional[str]
    #: None for the built-in titler.
    titles: Optional[str]


class SentenceRow(NamedTuple):
    text: str
    start: Optional[float]
    end: Optional[float]
    time_estimated: Optional[bool]
    offsets: Optional[Sequence[int]]
    story_probability: float


class StoryRow(NamedTuple):
    first_sentence: int
    last_sentence: int
    start: Optional[float]
    end: Optional[float]
    confidence: float
    title: str
    keywords: Sequence[str]
    kind: str
    summary: str


class TurnRow(NamedTuple):
    first_sentence: int
    last_sentence: int
    start: Optional[float]
    end: Optional[float]
    confidence: float
    speaker: Optional[str]


class ResultRow(NamedTuple):
    """What ``segment --format json`` prints, with where it is from and the reader's warnings."""

    format_version: int
    id: str
    models: Models
    sentences: Sequence[SentenceRow]
    stories: Sequence[StoryRow]
    turns: Sequence[TurnRow]
    source: str
    warnings: Sequence[str]
    language: Optional[str]

    def text(self, span: StoryRow | TurnRow) -> str:
        """The words of a story or turn."""
        sentences = self.sentences[span.first_sentence : span.last_sentence + 1]
        return join_sentences(sentence.text for sentence in sentences)


class Reject(NamedTuple):
    #: The file's path, or else the transcript's id.
    source: str
    #: Its line in a corpus.
    line: Optional[int]
    reason: str

    @classmethod
    def of(cls, source: str, line: int | None, reason: str) -> "Reject":
        return cls(storable(source), line, storable(reason))


def row_of(kind: Any, record: Mapping[str, Any]) -> Any:
    """A record of JSON as the row ``kind``. What it leaves out is None."""
    values = {name: record.get(name) for name in kind._fields}
    for name, (inner, many) in _inner_rows(kind).items():
        value: Any = values[name]
        values[name] = [row_of(inner, each) for each in value] if many else row_of(inner, value)
    return kind(**values)


@cache
def _inner_rows(kind: Any) -> dict[str, tuple[Any, bool]]:
    """The fields that hold a row, or many."""
    found = {}
    for name, annotation in kind.__annotations__.items():
        many = get_origin(annotation) is Sequence
        inner = get_args(annotation)[0] if many else annotation
        if hasattr(inner, "_fields"):
            found[name] = inner, many
    return found


def storable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which Parquet and Beam cannot store."""
    try:
        return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return name.encode(errors="backslashreplace").decode()
