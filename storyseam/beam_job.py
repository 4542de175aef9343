"""Run a Beam job to its end. Ctrl-C cancels it, wherever it runs."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
from tqdm import tqdm


def run_to_end(pipeline: beam.Pipeline) -> None:
    with _plain_interrupts():
        result = pipeline.run()
        job = _remote_id(result)
        try:
            if job:
                _tell(f"Beam job {job}: running")
            result.wait_until_finish()
        except KeyboardInterrupt:
            if job:
                _cancel(result, job)
            raise
        finally:
            if client := getattr(result, "client", None):
                client.close()  # Dask's, whose scheduler then drops what is left of the job.


def _remote_id(result: Any) -> str | None:
    """Dataflow's id is public. That of a job server (Flink, Spark) is not."""
    return result.job_id() if hasattr(result, "job_id") else getattr(result, "_job_id", None)


def _cancel(result: Any, job: str) -> None:
    try:
        result.cancel()
    except Exception:
        _tell(f"Beam job {job}: it could not be cancelled, and may still be running.")
    else:
        _tell(f"Beam job {job}: cancelled")


def _tell(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


@contextmanager
def _plain_interrupts() -> Iterator[None]:
    """A local runner reports an interrupt inside a step as that step's failure."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if interrupted.is_set():
            raise KeyboardInterrupt
