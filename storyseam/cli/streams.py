"""Standard streams that lose nothing in silence."""

import io
import os
import select
import sys
from pathlib import Path
from typing import Any

from storyseam.errors import StoryseamError


class _WholeWrites(io.RawIOBase):
    """Standard output. Python's own, when unbuffered, drops the rest of a partial write."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        left = memoryview(data)
        while left:
            try:
                left = left[os.write(self._descriptor, left) :]
            except BlockingIOError:
                select.select([], [self._descriptor], [])
            except BrokenPipeError:
                raise
            except OSError as error:
                raise StoryseamError(
                    f"standard output: cannot write there ({error.strerror}). Send it elsewhere."
                ) from None
        return len(data)


def guard_standard_streams() -> None:
    """A stream that was closed gets a stand-in, or the next file opened would take its place."""
    if sys.stdin is None:
        sys.stdin = Path(os.devnull).open()  # noqa: SIM115
    if (stdout := sys.stdout) is None:
        sys.stdout = _text(os.open(os.devnull, os.O_RDONLY), "utf-8", "strict")  # Writes fail.
    elif stdout == sys.__stdout__ and isinstance(stdout, io.TextIOWrapper):
        stdout.flush()
        sys.stdout = _text(stdout.fileno(), stdout.encoding, stdout.errors)
    if sys.stderr is None:
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115


def _text(descriptor: int, encoding: str, errors: str | None) -> Any:
    raw: Any = _WholeWrites(descriptor)
    return io.TextIOWrapper(raw, encoding, errors, write_through=True)
