"""Carry out a job on Beam, with the runner that its options name."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import ModelHandler, RunInference
from apache_beam.options.pipeline_options import PipelineOptions

from storyseam import beam_options
from storyseam.batch.jobs import Assignment, Step
from storyseam.beam_job import run_to_end
from storyseam.errors import InputError, StoryseamError


class BeamRunner:
    def __init__(self, flags: Sequence[str]) -> None:
        self._flags = flags
        FileSystems.set_options(self._options())

    def run(
        self, step: Step, assignments: Sequence[Assignment], progress: AbstractContextManager[None]
    ) -> None:
        options = self._options()
        pipeline = beam.Pipeline(options=options)
        _ = pipeline | beam.Create(assignments) | RunInference(_Handler(step, self._flags))
        with progress, _reporting(beam_options.is_dask(options)):
            run_to_end(pipeline)

    def _options(self) -> PipelineOptions:
        options = beam_options.pipeline_options(self._flags)
        if beam_options.is_dask(options):
            _prepare_for_dask(options)
        return options


class _Handler(ModelHandler):
    """An example is a whole assignment, and its prediction is the assignment's name.

    DaskRunner holds a step's whole output in memory, and is wrong with two sinks. So results and
    rejects go straight to their files, and never become elements.
    """

    def __init__(self, step: Step, flags: Sequence[str]) -> None:
        super().__init__()
        self._step, self._flags = step, flags

    def load_model(self) -> Step:
        # DaskRunner does not pass its workers such options as --s3_endpoint_url.
        FileSystems.set_options(PipelineOptions(list(self._flags)))
        self._step.prepare()
        return self._step

    def batch_elements_kwargs(self) -> dict[str, int]:
        return {"min_batch_size": 1, "max_batch_size": 1}

    def run_inference(
        self, batch: Sequence[Assignment], model: Step, inference_args: Any = None
    ) -> list[str]:
        return [assignment.carry_out(model) for assignment in batch]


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
