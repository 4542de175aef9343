"""The threads that do the requests' work, and the queue before them."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.server.metrics import Metrics

Reply = TypeVar("Reply")

#: Requests that run at once. TensorFlow spreads each over the cores as well.
WORKERS = min(max(os.cpu_count() or 1, 2), 8)


class Workers:
    """Called from the event loop, which hands work to threads and so stays responsive."""

    def __init__(self, max_waiting: int) -> None:
        self.metrics = Metrics()
        self._max_waiting = max_waiting
        self._threads = ThreadPoolExecutor(WORKERS)
        self._jobs: set[asyncio.Future[Any]] = set()

    @property
    def in_flight(self) -> int:
        return len(self._jobs)

    async def run(self, work: Callable[[float], Reply], timeout: float) -> Reply:
        """``work`` takes the seconds that are left when its turn comes."""
        if self.in_flight >= WORKERS + self._max_waiting:
            raise StatusError(
                Code.UNAVAILABLE,
                f"The queue of {self._max_waiting} waiting requests is full "
                "(--max_waiting_requests). Try again later.",
            )
        deadline = time.monotonic() + timeout
        # A job holds its place until a thread is done with it, even if its caller has left.
        job = asyncio.get_running_loop().run_in_executor(
            self._threads, lambda: work(time_left(deadline))
        )
        self._jobs.add(job)
        job.add_done_callback(self._forget)
        await asyncio.wait([job], timeout=timeout)
        if not job.done():
            raise _late()
        return job.result()

    def _forget(self, job: asyncio.Future[Any]) -> None:
        self._jobs.discard(job)
        job.exception()  # Or asyncio would log the error of each job whose caller has left.


def time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise _late()
    return seconds


def _late() -> StatusError:
    return StatusError(Code.DEADLINE_EXCEEDED, "Timed out waiting for the prediction.")
