"""One channel's captions, as they arrive: sentences, scores, decide, describe, forget."""

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

from storyseam import coverage, titles
from storyseam.errors import InputError
from storyseam.formats.cues import Cue, valid
from storyseam.formats.live.sentences import Splitter
from storyseam.options import StreamOptions
from storyseam.scorer import PreparedText, Scorer, Scores, Task
from storyseam.stream.events import EVENT_FORMAT_VERSION, Event, StoryEvent
from storyseam.stream.heard import Heard
from storyseam.stream.language import FeedLanguage
from storyseam.stream.stories import CONTEXT_WORDS, StoryWatch
from storyseam.stream.turns import TurnWatch
from storyseam.transcript import Kind, Transcript
from storyseam.words import count_words, join_sentences

STATE_FORMAT_VERSION = 1
_REMEMBERED_TITLES = 30
#: How long a caption that has no end is taken to last, for each word. This is slow speech.
_SECONDS_A_WORD = 0.6
_DIGITS = 4


@dataclass(slots=True)
class State:
    """All that a stream knows of its feed. A change to it, or to a part, is a new format."""

    heard: Heard = field(default_factory=Heard)
    splitter: Splitter = field(default_factory=Splitter)
    stories: StoryWatch = field(default_factory=StoryWatch)
    turns: TurnWatch = field(default_factory=TurnWatch)
    language: FeedLanguage = field(default_factory=FeedLanguage)
    #: When the last caption ended, on the feed's clock.
    clock: float | None = None
    #: Of the latest stories. The next gets another.
    titles: tuple[str, ...] = ()
    is_closed: bool = False
    format_version: int = STATE_FORMAT_VERSION


class Stream:
    """Finds stories and turns in one channel's captions. ``Segmenter.stream`` makes one.

    Each method returns the events that it decided, and they are final. One that raises leaves the
    stream as it was, so it can be called again. A stream can be pickled at any time.
    """

    def __init__(
        self, scorer: Scorer | None, describer: titles.Describer, options: StreamOptions
    ) -> None:
        self._scorer, self._describer, self._options = scorer, describer, options
        self.state = State(language=FeedLanguage(options.language))

    def push(
        self,
        text: str,
        start: float | None = None,
        end: float | None = None,
        speaker: str | None = None,
    ) -> list[Event]:
        """Hear one caption. Times are seconds, on any clock. An empty one only tells the time."""
        cue = checked_cue(text, start, end, speaker)
        if self.state.is_closed:
            raise InputError("The stream is closed. Make a new one with segmenter.stream().")
        state, events = self._draft(), []
        silence = 0 if state.clock is None or cue.start is None else cue.start - state.clock
        if silence >= self._options.silence_seconds:
            events += self._decide(state, is_final=True)
        if cue.text:
            if self._options.language is None:
                state.language = state.language.after(state.heard, cue.text)
            state.splitter, sentences = state.splitter.add(cue, state.language.tag)
            state.heard = state.heard.with_ending(sentences)
            state.clock = cue.end if cue.start is None else cue.start + duration_of(cue)
            events += self._decide(state, is_final=False)
        self.state = state
        return events

    def flush(self) -> list[Event]:
        """Decide now on all that has been heard, as when the captions have stopped for a while.

        The story on air stays open.
        """
        state = self._draft()
        events = [] if state.is_closed else self._decide(state, is_final=True)
        self.state = state
        return events

    def close(self) -> list[Event]:
        """End the feed, and with it the last story."""
        state = self._draft()
        events = []
        if not state.is_closed and state.heard.words:
            events = self._decide(state, is_final=True)
            kind = state.stories.kinds.kind(is_last=True)
            events.append(self._story(state, state.stories.boundary, state.heard.words, kind))
        self.state = State(is_closed=True)
        return events

    def without_model(self) -> "Stream":
        """A copy that finds nothing more, but takes captions and closes while a server is down."""
        stream = copy(self)
        stream._scorer = None
        return stream

    def __setstate__(self, fields: dict[str, Any]) -> None:
        check_version(fields["state"])
        vars(self).update(fields)

    def _draft(self) -> State:
        state = self.state
        return replace(state, stories=copy(state.stories), turns=copy(state.turns))

    def _decide(self, state: State, is_final: bool) -> list[Event]:
        options, heard, events = self._options, state.heard, []
        if self._scorer and state.stories.is_due(heard, options, is_final):
            first, score = state.stories.boundary, partial(self._story_scores, state)
            for word, confidence, kind in state.stories.look(heard, score, options, is_final):
                events.append(_change("boundary", heard, word, confidence))
                events.append(self._story(state, first, word, kind))
                first = word
        state.stories.expire(heard, options, is_final)
        if options.turns:
            guess = partial(self._turn_scores, state)
            for word, confidence in state.turns.look(heard, guess, options.delay_words, is_final):
                speaker = heard.sentences[heard.index(word)].speaker
                events.append(_change("turn", heard, word, confidence) | {"speaker": speaker})
        state.heard = heard.since(state.stories.boundary - CONTEXT_WORDS)
        return events

    def _story_scores(self, state: State, window: Heard) -> Scores:
        scores = self._score(state, window, "stories")["stories"]
        state.language = state.language.checked(window, scores, state.turns.lacks_model)
        return scores

    def _turn_scores(self, state: State, window: Heard) -> Scores | None:
        scores = self._score(state, window, "speakers").get("speakers")
        return scores if coverage.guesses_turns(scores, state.language.tag) else None

    def _score(self, state: State, window: Heard, task: Task) -> Mapping[Task, Scores]:
        text = PreparedText.of(Transcript("", window.sentences, language=state.language.tag))
        return self._scorer.score(text, [task]) if self._scorer else {}

    def _story(self, state: State, first: int, end: int, kind: Kind) -> StoryEvent:
        window = state.heard.since(first - CONTEXT_WORDS)
        low, high = window.index(first), window.index(end)
        sentences = window.sentences[low:high]
        texts = [sentence.text for sentence in window.sentences[:high]]
        # What came before shows which words are the story's own. With a title, no titler gets it.
        before = bool(low)
        about = self._describer.describe(
            texts,
            starts=[low] * before,
            kinds=["story", kind] if before else [kind],
            kept=["-"] * before + [None],
            language=state.language.tag,
            taken=state.titles,
        )[-1]
        state.titles = (*state.titles, about.title)[-_REMEMBERED_TITLES:]
        return StoryEvent(
            format_version=EVENT_FORMAT_VERSION,
            event="story",
            first_word=first,
            last_word=end - 1,
            heard_words=window.words,
            start=sentences[0].start,
            end=sentences[-1].end,
            kind=kind,
            language=state.language.tag,
            title=about.title,
            keywords=list(about.keywords),
            summary=about.summary,
            text=join_sentences(texts[low:]),
        )


def duration_of(cue: Cue) -> float:
    """In seconds. A caption that stays on screen long after its speech hides a silence."""
    spoken = _SECONDS_A_WORD * count_words(cue.text)
    if cue.start is None or cue.end is None:
        return spoken
    return max(min(cue.end - cue.start, 2 * spoken), 0)


def check_version(state: State) -> None:
    if state.format_version != STATE_FORMAT_VERSION:
        raise InputError(
            f"The stream's state has format version {state.format_version}, and this storyseam "
            f"reads {STATE_FORMAT_VERSION}. Upgrade storyseam."
        )


def _change(event: str, heard: Heard, word: int, confidence: float) -> Any:
    return {
        "format_version": EVENT_FORMAT_VERSION,
        "event": event,
        "first_word": word,
        "heard_words": heard.words,
        "start": heard.sentences[heard.index(word)].start,
        "confidence": round(confidence, _DIGITS),
    }


def checked_cue(text: Any, start: Any, end: Any, speaker: Any) -> Cue:
    if not isinstance(text, str):
        raise InputError(f"A caption's text must be a string, not {type(text).__name__}.")
    for name, time in (("start", start), ("end", end)):
        if time is not None and not (isinstance(time, Real) and math.isfinite(time)):
            raise InputError(f"A caption's {name} is {time!r:.60}, but must be seconds or None.")
    start, end = (None if time is None else float(time) for time in (start, end))
    name = "" if speaker is None else " ".join(str(speaker).split())
    return Cue(valid(text.strip()), start, end, valid(name) or None)
