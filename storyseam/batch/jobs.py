"""Run one Beam job over some assignments, and show its progress."""

import json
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
from storyseam.batch.record_files import json_line
from storyseam.beam_job import run_to_end
from storyseam.errors import InputError, StoryseamError

_LOCAL_POLL_SECONDS, _URL_POLL_SECONDS = 0.5, 15
_ASSIGNMENTS, _ANSWERS = "assignments.jsonl", "answers"


@dataclass(frozen=True)
class Work:
    #: Any JSON.
    details: Any
    input_bytes: int


@dataclass(frozen=True)
class Assignment:
    """One element of a job. Its details stay out of the job's graph, whose size runners limit."""

    name: str
    #: The job's own folder.
    folder: str
    offset: int

    def details(self) -> Any:
        try:
            with storage.open_file(f"{self.folder}/{_ASSIGNMENTS}") as file:
                file.seek(self.offset)
                return json.loads(file.readline())
        except FileNotFoundError:
            raise StoryseamError(
                f"A worker cannot find {self.folder}. Give paths or URLs that all workers share."
            ) from None

    def finish(self, answer: Any) -> str:
        storage.write_bytes(f"{self.folder}/{_ANSWERS}/{self.name}", json_line(answer))
        return self.name


def batch_options(flags: Sequence[str]) -> PipelineOptions:
    options = beam_options.pipeline_options(flags)
    if beam_options.is_dask(options):
        _prepare_for_dask(options)
    return options


def run_job(
    title: str,
    work: Mapping[str, Work],
    step: beam.PTransform,
    folder: Folder,
    flags: Sequence[str],
) -> Iterator[Any]:
    """``step`` finishes an ``Assignment`` for each name in ``work``. These are its answers."""
    if not work:
        return iter(())
    own = f"{folder.work}/job-{secrets.token_hex(8)}"
    assignments = []
    with storage.creating(f"{own}/{_ASSIGNMENTS}") as file:
        for name, each in work.items():
            assignments.append(Assignment(name, own, file.tell()))
            file.write(json_line(each.details))
    options = batch_options(flags)
    pipeline = beam.Pipeline(options=options)
    _ = pipeline | beam.Create(assignments) | step
    answers = f"{own}/{_ANSWERS}"
    with _progress(title, work, answers), _reporting(beam_options.is_dask(options)):
        run_to_end(pipeline)
    # DaskRunner reports success when it loses its scheduler.
    if missing := len(work.keys() - storage.sizes_in(answers).keys()):
        raise StoryseamError(
            f"The runner stopped with {missing} of {len(work)} steps undone. Check that it is up "
            f"and that its workers share {folder.path}, and run again: the batch will resume."
        )
    return map(json.loads, storage.read_all([f"{answers}/{name}" for name in work]))


def _prepare_for_dask(options: PipelineOptions) -> None:
    from apache_beam.runners.dask.dask_runner import DaskOptions

    dask = options.view_as(DaskOptions)
    # With neither, Dask would start a cluster whose dashboard listens on every interface.
    if not (dask.address or dask.scheduler_file):
        raise InputError("DaskRunner needs a scheduler. Add --dask_client_address=tcp://HOST:PORT.")
    if dask.scheduler_file and not Path(dask.scheduler_file).is_file():
        raise InputError(f"{dask.scheduler_file}: no such file. Start the scheduler first.")
    # By default, 128 elements would go to one worker.
    if not (dask.npartitions or dask.partition_size):
        dask.partition_size = 1
    logging.getLogger("distributed").setLevel(logging.CRITICAL)


@contextmanager
def _reporting(on_dask: bool) -> Iterator[None]:
    """Each runner wraps a failure in its own way, some with a worker's whole traceback."""
    try:
        yield
    except Exception as error:
        lines = str(error).strip().splitlines() or [type(error).__name__]
        cause = lines[-1].partition(" [while running")[0].rstrip(".")
        if isinstance(error, StoryseamError):
            raise StoryseamError(f"{cause}.") from error
        runner = "Dask" if on_dask else "Beam"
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
                names = storage.sizes_in(done).keys() & work.keys()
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
