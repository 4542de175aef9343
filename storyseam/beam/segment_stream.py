# ruff: noqa: B008 (Beam declares state and timers as defaults)
"""``SegmentStream``: the captions of many channels in, in event time, and their events out."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.transforms import userstate
from apache_beam.transforms.timeutil import TimeDomain
from apache_beam.transforms.window import GlobalWindow, GlobalWindows
from apache_beam.utils.timestamp import MIN_TIMESTAMP, Timestamp

from storyseam.beam.model import ModelChoice, WorkerModel
from storyseam.errors import InputError
from storyseam.formats.cues import Cue
from storyseam.formats.live.feed import cue_of
from storyseam.options import StreamOptions
from storyseam.stream import Stream
from storyseam.stream.stream import State, check_version, duration_of
from storyseam.transcript import Sentence

#: A caption is known again for this many captions, which is about half an hour of television.
REMEMBERED_CAPTIONS = 1000

_BACKLOG_PARTS = 8
_LOG = logging.getLogger(__name__)
_NO_TIME = MIN_TIMESTAMP.micros


class SegmentStream(beam.PTransform):
    """From ``(channel, caption)`` to ``(channel, event)``, as ``storyseam live`` for each channel.

    A caption is a string, a mapping with ``text`` and optional ``start``, ``end`` and ``speaker``,
    or a ``Sentence``. Captions are heard in the order of their timestamps, once the watermark is
    ``wait_seconds`` past them. ``options`` are those of ``Segmenter.stream``.
    """

    def __init__(
        self,
        model: ModelChoice = None,
        server: str | None = None,
        wait_seconds: float = 2.0,
        **options: Any,
    ) -> None:
        super().__init__()
        names = [each.name for each in fields(StreamOptions)]
        if strangers := options.keys() - names:
            raise InputError(f"{min(strangers)} is no option. Choose from {', '.join(names)}.")
        if not 0 <= wait_seconds < float("inf"):
            raise InputError(f"wait_seconds is {wait_seconds}, but must be 0 or more.")
        self._listen = _Listen(WorkerModel(model, server), StreamOptions(**options), wait_seconds)

    def expand(self, captions: Any) -> Any:
        # State is kept for each window, and a story may cross any window's edge.
        return captions | beam.WindowInto(GlobalWindows()) | beam.ParDo(self._listen)


class _Caption(NamedTuple):
    #: Its timestamp.
    micros: int
    cue: Cue

    @property
    def order(self) -> tuple[int, float]:
        return self.micros, self.cue.start or 0

    def digest(self) -> bytes | None:
        """Equal for a caption that is sent again. With no time at all, a repeat may be speech."""
        if self.cue.start is None and self.micros == _NO_TIME:
            return None
        identity = repr((self.micros if self.cue.start is None else None, self.cue))
        return hashlib.blake2b(identity.encode(), digest_size=8).digest()


@dataclass
class _Channel:
    state: State | None = None
    #: For each caption that is remembered, oldest first, its timestamp.
    seen: dict[bytes, int] = field(default_factory=dict)
    #: The timestamps of the latest caption that was heard, and of the latest that was forgotten.
    latest: int = _NO_TIME
    forgotten: int | None = None
    silent_at: int | None = None


class _Listen(beam.DoFn):
    """Captions wait in a bag. One timer wakes the channel for the first of them, or for silence."""

    WAITING = userstate.BagStateSpec("waiting", beam.coders.PickleCoder())
    CHANNEL = userstate.ReadModifyWriteStateSpec("channel", beam.coders.PickleCoder())
    WAKES_AT = userstate.ReadModifyWriteStateSpec("wakes_at", beam.coders.PickleCoder())
    WAKE = userstate.TimerSpec("wake", TimeDomain.WATERMARK)
    END = userstate.TimerSpec("end", TimeDomain.WATERMARK)

    def __init__(self, model: WorkerModel, options: StreamOptions, wait_seconds: float) -> None:
        self._model, self._options, self._wait = model, options, _micros(wait_seconds)

    def setup(self) -> None:
        self._segmenter = self._model.acquire()

    def process(
        self,
        element: tuple[Any, Any],
        timestamp: Any = beam.DoFn.TimestampParam,
        waiting: Any = beam.DoFn.StateParam(WAITING),
        wakes_at: Any = beam.DoFn.StateParam(WAKES_AT),
        wake: Any = beam.DoFn.TimerParam(WAKE),
        end: Any = beam.DoFn.TimerParam(END),
    ) -> None:
        channel, caption = element
        try:
            cue = _cue(caption, channel)
        except InputError as error:
            _count("unreadable")
            _LOG.warning("%s: a caption is skipped: %s", channel, error)
            return
        waiting.add(_Caption(timestamp.micros, cue))
        time, planned = timestamp.micros + self._wait + 1, wakes_at.read()
        if planned is None or time < planned:
            wakes_at.write(time)
            wake.set(Timestamp(micros=time))
        end.set(GlobalWindow().max_timestamp())

    @userstate.on_timer(WAKE)
    def on_wake(
        self,
        key: Any = beam.DoFn.KeyParam,
        now: Any = beam.DoFn.TimestampParam,
        waiting: Any = beam.DoFn.StateParam(WAITING),
        stored: Any = beam.DoFn.StateParam(CHANNEL),
        wakes_at: Any = beam.DoFn.StateParam(WAKES_AT),
        wake: Any = beam.DoFn.TimerParam(WAKE),
    ) -> Iterator[Any]:
        channel = stored.read() or _Channel()
        stream, horizon = self._stream(channel), now.micros - self._wait
        captions = sorted(waiting.read(), key=lambda caption: caption.order)
        waiting.clear()
        times = []
        for caption in captions:
            if caption.micros < horizon:
                yield from ((key, event) for event in self._hear(caption, channel, stream))
            else:
                waiting.add(caption)
                times.append(caption.micros)
        if channel.silent_at is not None and channel.silent_at < horizon:
            yield from ((key, event) for event in stream.flush())
            channel.silent_at = None
        channel.state = stream.state
        stored.write(channel)
        if (due := _next_due(times, channel.silent_at)) is not None:
            wakes_at.write(due + self._wait + 1)
            wake.set(Timestamp(micros=due + self._wait + 1))
        else:
            wakes_at.clear()

    @userstate.on_timer(END)
    def on_end(
        self,
        key: Any = beam.DoFn.KeyParam,
        waiting: Any = beam.DoFn.StateParam(WAITING),
        stored: Any = beam.DoFn.StateParam(CHANNEL),
    ) -> Iterator[Any]:
        """The input has ended, or the job is drained. A runner may fire this before ``WAKE``."""
        channel = stored.read() or _Channel()
        stream = self._stream(channel)
        for caption in sorted(waiting.read(), key=lambda caption: caption.order):
            yield from ((key, event) for event in self._hear(caption, channel, stream))
        yield from ((key, event) for event in stream.close())
        waiting.clear()
        stored.clear()

    def _stream(self, channel: _Channel) -> Stream:
        stream = self._segmenter.stream(**asdict(self._options))
        if channel.state:
            check_version(channel.state)
            stream.state = channel.state
        return stream

    def _hear(self, caption: _Caption, channel: _Channel, stream: Stream) -> Iterator[Any]:
        micros, cue, digest = *caption, caption.digest()
        if digest in channel.seen:
            _count("repeated")
            return
        if channel.forgotten is not None and _NO_TIME < micros <= channel.forgotten:
            _count("too_late")
            return
        if digest:
            channel.seen[digest] = micros
        if len(channel.seen) > REMEMBERED_CAPTIONS:
            channel.forgotten = channel.seen.pop(next(iter(channel.seen)))
        if micros < channel.latest:
            # Its place has passed, and events are final. Its times would make a false silence.
            _count("late")
            cue = cue._replace(start=stream.state.clock, end=stream.state.clock)
        elif channel.silent_at is not None and channel.silent_at < micros:
            yield from stream.flush()
        channel.latest = max(channel.latest, micros)
        if micros != _NO_TIME:
            quiet = _micros(duration_of(cue) + self._options.silence_seconds)
            channel.silent_at = max(channel.silent_at or _NO_TIME, channel.latest + quiet)
        try:
            yield from stream.push(cue.text, cue.start, cue.end, cue.speaker)
            _count("heard")
        except InputError as error:  # A runner would try it again for ever.
            _count("unreadable")
            _LOG.warning("A caption is skipped: %s", error)


def _next_due(waiting: list[int], silent_at: int | None) -> int | None:
    """Each wake reads all that waits, so a backlog is heard a part at a time, not one by one."""
    if skipped := len(waiting) // _BACKLOG_PARTS:
        return waiting[skipped]
    return min(waiting if silent_at is None else [*waiting, silent_at], default=None)


def _cue(caption: Any, channel: Any) -> Cue:
    if isinstance(caption, str):
        return Cue(caption)
    if isinstance(caption, Sentence):
        caption = asdict(caption)
    elif hasattr(caption, "_asdict"):  # A row with a schema.
        caption = caption._asdict()
    record = dict(caption) if isinstance(caption, Mapping) else caption
    return cue_of(record, lambda message: _LOG.warning("%s: %s", channel, message))


def _micros(seconds: float) -> int:
    return round(seconds * 1e6)


def _count(name: str) -> None:
    Metrics.counter("storyseam", f"captions_{name}").inc()
