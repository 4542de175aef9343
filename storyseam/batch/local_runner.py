"""Carry out a job on this machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from dataclasses import dataclass

from storyseam.batch.jobs import Assignment, Step
from storyseam.errors import StoryseamError


@dataclass(frozen=True)
class LocalRunner:
    """Its processes are forked, so they start at once and share the model that is loaded."""

    #: None for one on each core.
    processes: int | None

    def run(
        self, step: Step, assignments: Sequence[Assignment], progress: AbstractContextManager[None]
    ) -> None:
        step.prepare()
        can_share = len(assignments) > 1 and sys.platform == "linux"
        if can_share and (count := min(self.processes or _cores(), len(assignments))) > 1:
            _run_forked(step, assignments, progress, count)
            return
        with progress:
            for assignment in assignments:
                assignment.carry_out(step)


def _cores() -> int:
    from joblib import cpu_count  # Unlike Python's own count, it knows a container's quota.

    return cpu_count()


def _run_forked(
    step: Step,
    assignments: Sequence[Assignment],
    progress: AbstractContextManager[None],
    count: int,
) -> None:
    lifeline = os.pipe()
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, lifeline)
    try:
        # The forks come first, since the progress bar has a thread.
        waiting = [pool.submit(assignment.carry_out, step) for assignment in assignments]
        with progress:
            for finished in as_completed(waiting):
                finished.result()
    except BrokenProcessPool:
        raise StoryseamError(
            "A worker process was killed, perhaps for lack of memory. Run again, with fewer "
            "--processes: the batch will resume."
        ) from None
    finally:
        for end in lifeline:
            os.close(end)
        pool.shutdown()


def _start(read_end: int, write_end: int) -> None:
    """A worker ends as soon as the parent closes the pipe, or dies. Ctrl-C is the parent's."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.close(write_end)

    def end_with_parent() -> None:
        os.read(read_end, 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
