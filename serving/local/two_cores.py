"""Share jobs between the caller's thread and one more."""

import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class TwoCores:
    """A second thread takes the jobs in order, and the caller takes those that it would wait for.

    Make one for each call, since a thread that is kept would be lost in a fork.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    def begin(self, jobs: Iterable[Callable[[], T]]) -> Callable[[], list[T]]:
        """Returns what finishes these jobs, and gives their results in order."""
        queued = [(job, self._thread.submit(job)) for job in jobs]

        def finish() -> list[T]:
            own = {future: job() for job, future in queued if future.cancel()}
            return [own[future] if future in own else future.result() for _, future in queued]

        return finish

    def end_with(self, owner: object) -> None:
        """After an error or Ctrl-C, the rest of the work is not wanted."""
        weakref.finalize(owner, self._thread.shutdown, wait=False, cancel_futures=True)
