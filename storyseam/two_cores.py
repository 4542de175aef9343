"""Share jobs between the caller's thread and one more.

A thread is slow to wake, so the caller does what the next step waits for, and hands over the rest.
Only one of the two can run Python at a time, so the other should then be running a network.
"""

import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, Self, TypeVar

T = TypeVar("T")

#: Each calling thread has a ``second`` of its own, which ends when it does.
_caller = threading.local()


class Job(Generic[T]):
    """Work that is done once, by the first thread that comes to it. It may call other jobs.

    One that fails stays undone, so whoever needs its result meets the error too.
    """

    _result: T

    def __init__(self, work: Callable[[], T]) -> None:
        self._work: Callable[[], T] | None = work
        self._running = threading.Lock()

    def __call__(self) -> T:
        with self._running:
            if self._work:
                self._result, self._work = self._work(), None
            return self._result

    def offer(self) -> Self:
        """To the second thread, which takes jobs in order.

        It passes over those that are taken, and those that nobody holds, as after an error.
        """
        if not hasattr(_caller, "second"):
            _caller.second = ThreadPoolExecutor(1, "storyseam")
        with suppress(RuntimeError):  # Python is exiting, so the caller will have to do it.
            _caller.second.submit(_run_if_wanted, weakref.ref(self))
        return self

    def run_unless_taken(self) -> None:
        if not self._running.locked():
            self()


def finish(jobs: list[Job[T]]) -> list[T]:
    """Their results. Before it waits for any, this thread does those that are free."""
    for job in jobs:
        job.run_unless_taken()
    return [job() for job in jobs]


def _run_if_wanted(held: weakref.ref[Job]) -> None:
    if job := held():
        job.run_unless_taken()


def _end_second_thread() -> None:
    """A forked process would lack it, and would inherit any lock that it held."""
    if second := vars(_caller).pop("second", None):
        second.shutdown(cancel_futures=True)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_end_second_thread)
