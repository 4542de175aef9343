"""A feed's bytes, read so that silence and signals are noticed while it waits."""

import os
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, Full, Queue
from types import FrameType
from typing import IO, Self

from storyseam.errors import InputError

#: How often a followed file, the clock and the signals are looked at.
TICK_SECONDS = 0.1
#: After a signal, what is already on its way is still read, for this long at most.
_DRAIN_SECONDS = 3.0
_CHUNK_BYTES = 2048


class Stop:
    """Notes Ctrl-C or SIGTERM, so that no caption is half heard. A second one acts as usual."""

    signal: int | None = None

    def __enter__(self) -> Self:
        is_main = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
        self._usual = {number: signal.signal(number, self._note) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self.signal and time.monotonic() < end:
            time.sleep(TICK_SECONDS)

    def _note(self, number: int, _: FrameType | None) -> None:
        self.signal = number
        self.__exit__()


def chunks(path: str, follow: bool, stop: Stop) -> Iterator[bytes | None]:
    """Bytes as they come, None for each tick with none, and no bytes at the end of each file.

    A thread reads, since no call that waits for a pipe with a timeout works everywhere.
    """
    queue: Queue[bytes | Exception | None] = Queue(1)
    unwanted = threading.Event()
    threading.Thread(target=_fill, args=(queue, path, follow, unwanted), daemon=True).start()
    deadline = float("inf")
    try:
        while time.monotonic() < deadline or not queue.empty():
            is_stopping = stop.signal is not None
            if is_stopping:
                deadline = min(deadline, time.monotonic() + _DRAIN_SECONDS)
            if time.monotonic() >= deadline:
                unwanted.set()
            try:
                item = queue.get(timeout=TICK_SECONDS * (1 + is_stopping))
            except Empty:
                if is_stopping:
                    break
                yield None
                continue
            if item is None:
                break
            if isinstance(item, Exception):
                yield b""
                raise item
            yield item
        yield b""
    finally:
        unwanted.set()


def _fill(queue: Queue, path: str, follow: bool, unwanted: threading.Event) -> None:
    def put(item: object) -> None:
        while not unwanted.is_set():
            try:
                return queue.put(item, timeout=TICK_SECONDS)
            except Full:
                continue
        return None

    try:
        while not unwanted.is_set():
            with _opened(path) as file:
                is_followed = follow and path != "-" and stat.S_ISREG(_status(file).st_mode)
                while not unwanted.is_set():
                    # Asked first, so that the last lines of a file that was moved are still read.
                    is_over = not is_followed or _is_replaced(path, file)
                    if data := file.read(_CHUNK_BYTES):
                        put(data)
                    elif is_over and data is not None:
                        break
                    else:
                        time.sleep(TICK_SECONDS)
            if not is_followed:
                break
            put(b"")
        put(None)
    except OSError as error:
        put(InputError(f"{'stdin' if path == '-' else path}: {error.strerror}. Check the path."))
    except Exception as error:
        put(error)


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes]]:
    """Unbuffered: a read gives what there is, and holds no lock when the process ends."""
    if path == "-":
        yield getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    else:
        with Path(path).open("rb", buffering=0) as file:
            yield file


def _is_replaced(path: str, file: IO[bytes]) -> bool:
    """Whether the file was emptied, or another has taken its name, as when a log is rotated."""
    try:
        named = Path(path).stat()
    except FileNotFoundError:
        return False
    return not os.path.samestat(named, _status(file)) or named.st_size < file.tell()


def _status(file: IO[bytes]) -> os.stat_result:
    return os.fstat(file.fileno())
