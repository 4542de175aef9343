"""The functions that ``storyseam`` exports."""

import os
from collections.abc import Mapping

from storyseam import formats
from storyseam.errors import InputError
from storyseam.models import open_scorer
from storyseam.segmenter import Segmenter
from storyseam.transcript import Transcript

PathLike = str | os.PathLike[str]


def read(
    path: PathLike,
    input_format: str | None = None,
    *,
    time_unit: str | None = None,
    frame_rate: float | None = None,
) -> Transcript:
    """The transcript in a file of any supported format.

    ``time_unit`` (``s``, ``cs``, ``ms``, ``us``, ``ticks`` or ``ns``) and ``frame_rate`` settle
    what the file does not state.
    """
    first, *others = read_all(path, input_format, time_unit=time_unit, frame_rate=frame_rate)
    if others:
        raise InputError(f"{path}: it holds {len(others) + 1} transcripts. Use storyseam.read_all.")
    return first


def read_all(
    path: PathLike,
    input_format: str | None = None,
    *,
    time_unit: str | None = None,
    frame_rate: float | None = None,
) -> list[Transcript]:
    """Every transcript in a file; a corpus holds many."""
    options = formats.ReadOptions(input_format, time_unit, frame_rate)
    return formats.read_all(os.fspath(path), options)


def load(model: PathLike = "fast") -> Segmenter:
    """Run a model in this process: ``fast``, ``accurate``, or one that a pipeline has exported.

    A path may be a pipeline's ``serving`` folder, a task's folder in it, or one version.
    """
    return Segmenter(open_scorer(os.fspath(model)))


def connect(
    url: str,
    *,
    name: str | None = None,
    version: int | None = None,
    label: str | None = None,
    timeout: float = 30.0,
    headers: Mapping[str, str] | None = None,
    ca_file: PathLike | None = None,
) -> Segmenter:
    """Use TF Serving or ``storyseam serve``, at ``grpc://host:port`` or ``http://host:port``.

    The models are ``stories`` and ``speakers``, unless ``name`` gives another for its own task.
    ``version`` or ``label`` picks a version of ``name``, or else of both. A task that the server
    lacks is done here by ``fast``. Nothing is sent until the first use.
    """
    from storyseam.serving.client.connect import connect_server

    return Segmenter(connect_server(url, name, version, label, timeout, headers, ca_file))
