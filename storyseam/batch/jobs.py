"""Run one Beam job over some tasks, and show its progress."""

import logging
import secrets
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from tqdm import tqdm

from storyseam import beam_options, storage
from storyseam.batch.folder import Folder
from storyseam.batch.result_files import json_line
from storyseam.batch.steps import Task
from storyseam.errors import InputError, StoryseamError

_LOCAL_POLL_SECONDS, _URL_POLL_SECONDS = 0.5, 15


@dataclass(frozen=True)
class Work:
    items: Sequence[Any]
    input_bytes: int


def batch_options(flags: Sequence[str]) -> PipelineOptions:
    options = beam_options.pipeline_options(flags)
    if beam_options.is_dask(options):
        _prepare_for_dask(options)
    return options


def run_job(
    title: str,
    work: Mapping[str, Work],
    step: beam.PTransform,
    done: str,
    folder: Folder,
    options: PipelineOptions,
) -> None:
    """``step`` takes a ``Task`` for each name in ``work``, and writes ``<done>/<name>.json``."""
    tasks = []
    path = f"{folder.work}/tasks-{secrets.token_hex(8)}.jsonl"
    with folder.creating(path) as file:
        for name, each in work.items():
            tasks.append(Task(name, path, file.tell()))
            file.write(json_line(each.items))
    pipeline = beam.Pipeline(options=options)
    _ = pipeline | beam.Create(tasks) | step
    with _progress(title, work, done), _reporting(options):
        result = pipeline.run()
        try:
            result.wait_until_finish()
        finally:
            if beam_options.is_dask(options):
                result.client.close()
    # DaskRunner reports success when it loses its scheduler.
    if missing := len(work.keys() - _finished(done)):
        raise StoryseamError(
            f"The runner stopped with {missing} of {len(work)} tasks undone. Check that it is up "
            f"and that its workers share {folder.path}, and run again: the batch will resume."
        )


def _prepare_for_dask(options: PipelineOptions) -> None:
    from apache_beam.runners.dask.dask_runner import DaskOptions

    dask = options.view_as(DaskOptions)
    # With neither, Dask would start a cluster whose dashboard listens on every interface.
    if not (dask.address or dask.scheduler_file):
        raise InputError("DaskRunner needs a scheduler. Add --dask_client_address=tcp://HOST:PORT.")
    if dask.scheduler_file and not Path(dask.scheduler_file).is_file():
        raise InputError(f"{dask.scheduler_file}: no such file. Start the scheduler first.")
    # By default, 128 tasks would go to one worker.
    if not (dask.npartitions or dask.partition_size):
        dask.partition_size = 1
    logging.getLogger("distributed").setLevel(logging.CRITICAL)


def _finished(done: str) -> set[str]:
    return {name.removesuffix(".json") for name in storage.sizes_in(done)}


@contextmanager
def _reporting(options: PipelineOptions) -> Iterator[None]:
    """Each runner wraps a failure in its own way, some with a worker's whole traceback."""
    try:
        yield
    except Exception as error:
        lines = str(error).strip().splitlines() or [type(error).__name__]
        cause = lines[-1].partition(" [while running")[0].rstrip(".")
        if isinstance(error, StoryseamError):
            raise StoryseamError(f"{cause}.") from error
        runner = "Dask" if beam_options.is_dask(options) else "Beam"
        raise StoryseamError(
            f"The {runner} job failed ({cause}). Mend that and run again: the batch will resume."
        ) from error


@contextmanager
def _progress(title: str, work: Mapping[str, Work], done: str) -> Iterator[None]:
    """DaskRunner has no metrics, so this watches the files appear."""
    if not sys.stderr.isatty():
        yield
        return
    total = sum(each.input_bytes for each in work.values())
    ended = threading.Event()

    def watch(bar: tqdm) -> None:
        while not ended.wait(_URL_POLL_SECONDS if storage.is_url(done) else _LOCAL_POLL_SECONDS):
            try:
                names = _finished(done) & work.keys()
            except OSError:
                continue
            bar.update(sum(work[name].input_bytes for name in names) - bar.n)

    with tqdm(desc=title, total=total, unit="B", unit_scale=True, leave=False, smoothing=0) as bar:
        watcher = threading.Thread(target=watch, args=(bar,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()
