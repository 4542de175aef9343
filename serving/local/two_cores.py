"""Share jobs between the caller's thread and one more."""

import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class Job(Generic[T]):
    """Work that is done once, by the first thread that comes to it. It may call other jobs.

    One that fails stays undone, so whoever needs its result meets the error too.
    """

    _result: T

    def __init__(self, work: Callable[[], T]) -> None:
        self._work: Callable[[], T] | None = work
        self._running = Lock()

    def __call__(self) -> T:
        with self._running:
            if self._work:
                self._result, self._work = self._work(), None
            return self._result

    def run_unless_taken(self) -> None:
        if not self._running.locked():
            self()


class TwoCores:
    """Make one for each call, since a thread that is kept would be lost in a fork."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    def begin(self, work: Callable[[], T]) -> Job[T]:
        """The second thread takes jobs in order, and passes over those that the caller took."""
        job = Job(work)
        self._thread.submit(job.run_unless_taken)
        return job

    def end_with(self, owner: object) -> None:
        """After an error or Ctrl-C, the rest of the work is not wanted."""
        weakref.finalize(owner, self._thread.shutdown, wait=False, cancel_futures=True)


def finish(jobs: list[Job[T]]) -> list[T]:
    """Their results. Before it waits for any, this thread does those that are free."""
    for job in jobs:
        job.run_unless_taken()
    return [job() for job in jobs]
