"""``storyseam live``: captions in as they arrive, and a line of JSON out for each event."""

import json
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import click

from storyseam.cli import INTERRUPTED
from storyseam.cli.live_input import Stop, chunks
from storyseam.cli.options import ModelSource, flags_of, model_options
from storyseam.cli.titler_options import TitlerSource, titler_options
from storyseam.errors import InputError, ServerError
from storyseam.formats.cues import Cue
from storyseam.formats.live.feed import FeedReader
from storyseam.options import StreamOptions
from storyseam.writers.plain import printable

if TYPE_CHECKING:
    from storyseam.stream import Stream
    from storyseam.stream.events import Event

_LONGEST_RETRY_SECONDS = 30
_BURST_SECONDS = 1.0


@click.command("live")
@click.argument("file", metavar="[FILE|-]", default="-", type=click.Path(readable=False))
@click.option("--follow", is_flag=True, help="At the file's end, wait for it to grow.")
@click.option("--encoding", metavar="NAME", help="The feed's encoding, if it is not UTF-8.")
@flags_of(StreamOptions, "options")
@model_options
@titler_options
def command(
    file: str,
    follow: bool,
    encoding: str | None,
    options: StreamOptions,
    source: ModelSource,
    titler: TitlerSource,
) -> None:
    """Announce each new story and turn while the captions arrive.

    The feed, FILE or standard input, has one caption a line, as plain text or as JSON with "text"
    and optional "start", "end" and "speaker". Or it is WebVTT or SRT. Each event is a line of JSON,
    and is final. The end of input, Ctrl-C and SIGTERM close the last story.

    \b
    Examples:
      storyseam live --follow captions.vtt
      ffmpeg -v error -re -i show.mkv -map 0:s:0 -f srt - | storyseam live
    """
    reader = FeedReader(_warn, encoding)
    with Stop() as stop, source.open(titler.choice()) as segmenter, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _warn(str(message))
        warnings.simplefilter("always", UserWarning)
        if source.server:
            _ = segmenter.tasks  # It asks the server: a wrong address is an error, not an outage.
        announcer = _Announcer(segmenter.stream(**asdict(options)), options.silence_seconds, stop)
        try:
            for data in chunks(file, follow, stop):
                if data is not None:
                    announcer.hear(reader.add(data))
                elif announcer.is_silent():
                    announcer.hear(reader.flush())
                    announcer.flush()
        except InputError:
            announcer.close()
            raise
        announcer.close()
    if stop.signal == signal.SIGINT:
        sys.exit(INTERRUPTED)


class _Announcer:
    """Prints a stream's events. While a server is down it waits, and so does the feed."""

    def __init__(self, stream: "Stream", silence_seconds: float, stop: Stop) -> None:
        self._stream, self._silence_seconds, self._stop = stream, silence_seconds, stop
        self._silent_at, self._heard_at = float("inf"), float("-inf")

    def hear(self, cues: Iterable[Cue]) -> None:
        from storyseam.stream.stream import duration_of

        quiet = self._silence_seconds
        for cue in cues:
            # A caption that comes alone may still be being spoken. Those in a burst are past.
            is_alone = time.monotonic() - self._heard_at > _BURST_SECONDS
            self._announce(partial(_push, cue=cue))
            if cue.text.strip():
                self._heard_at = time.monotonic()
                self._silent_at = self._heard_at + quiet + is_alone * duration_of(cue)
        if self._silent_at == float("inf"):
            self._silent_at = time.monotonic() + quiet

    def is_silent(self) -> bool:
        return time.monotonic() >= self._silent_at

    def flush(self) -> None:
        self._announce(lambda stream: stream.flush())
        self._silent_at = float("inf")

    def close(self) -> None:
        self._announce(lambda stream: stream.close())

    def _announce(self, step: Callable[["Stream"], list["Event"]]) -> None:
        wait = 1
        while True:
            try:
                events = step(self._stream)
                break
            except ServerError as error:
                if self._stop.signal:
                    _warn(f"{error} The words that are left go into the last story.")
                    self._stream = self._stream.without_model()
                else:
                    _warn(f"{error} Trying again in {wait} s.")
                    self._stop.sleep(wait)
                    wait = min(2 * wait, _LONGEST_RETRY_SECONDS)
        for event in events:
            sys.stdout.buffer.write(json.dumps(event, ensure_ascii=False).encode() + b"\n")
            sys.stdout.buffer.flush()


def _push(stream: "Stream", cue: Cue) -> list["Event"]:
    try:
        return stream.push(cue.text, cue.start, cue.end, cue.speaker)
    except InputError as error:
        _warn(f"a caption is skipped: {error}")
        return []


def _warn(message: str) -> None:
    click.echo(printable(f"Warning: {message}"), err=True)
