"""What a stream announces. Each event is a plain ``dict``, as ``storyseam live`` prints it."""

from typing import Literal, TypedDict

from storyseam.transcript import Kind

EVENT_FORMAT_VERSION = 1


class BoundaryEvent(TypedDict):
    format_version: int
    event: Literal["boundary"]
    first_word: int
    #: How many words had arrived when it was decided.
    heard_words: int
    start: float | None
    confidence: float


class TurnEvent(TypedDict):
    format_version: int
    event: Literal["turn"]
    first_word: int
    heard_words: int
    start: float | None
    confidence: float
    speaker: str | None


class StoryEvent(TypedDict):
    format_version: int
    event: Literal["story"]
    first_word: int
    last_word: int
    heard_words: int
    start: float | None
    end: float | None
    kind: Kind
    language: str | None
    title: str
    keywords: list[str]
    summary: str
    text: str


Event = BoundaryEvent | TurnEvent | StoryEvent
