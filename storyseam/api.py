"""The functions that ``storyseam`` exports."""

import os
from collections.abc import Mapping

from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats.source import Source, name_of
from storyseam.models import open_scorer
from storyseam.segmenter import Segmenter
from storyseam.titles.describer import Describer, TitlerChoice
from storyseam.transcript import Transcript

PathLike = str | os.PathLike[str]


def read(
    path: Source,
    input_format: str | None = None,
    *,
    time_unit: str | None = None,
    frame_rate: float | None = None,
    encoding: str | None = None,
) -> Transcript:
    """The transcript in a file of any supported format: by path or URL, as bytes, or open.

    ``time_unit`` (``s``, ``cs``, ``ms``, ``us``, ``ticks`` or ``ns``), ``frame_rate`` and
    ``encoding`` settle what the file does not state.
    """
    first, *others = read_all(
        path, input_format, time_unit=time_unit, frame_rate=frame_rate, encoding=encoding
    )
    if others:
        count = len(others) + 1
        raise InputError(f"{name_of(path)}: it holds {count} transcripts. Use storyseam.read_all.")
    return first


def read_all(
    path: Source,
    input_format: str | None = None,
    *,
    time_unit: str | None = None,
    frame_rate: float | None = None,
    encoding: str | None = None,
) -> list[Transcript]:
    """Every transcript in a file; a corpus holds many."""
    options = formats.ReadOptions(input_format, time_unit, frame_rate, encoding)
    return formats.read_all(path, options)


def load(
    model: PathLike = "fast", *, titler: TitlerChoice = None, titler_model: str | None = None
) -> Segmenter:
    """Run a model in this process: ``fast``, ``accurate``, ``multilingual``, or an export.

    The first two leave the stories of languages other than English to the third.

    A path may be a pipeline's ``serving`` folder, a task's folder in it, or one version.
    ``models:/<name>@<alias>`` names a version in MLflow's registry.

    ``titler`` is the URL of an OpenAI-compatible endpoint, which is sent each story for
    ``titler_model`` to title; any function that follows ``storyseam.titles.Titler``; or the folder
    ``titler`` of a run with ``task: titles``.
    """
    describer = Describer.of(titler, titler_model)
    return Segmenter(open_scorer(os.fspath(model)), describer)


def connect(
    url: str,
    *,
    name: str | None = None,
    version: int | None = None,
    label: str | None = None,
    timeout: float = 30.0,
    headers: Mapping[str, str] | None = None,
    ca_file: PathLike | None = None,
    titler: TitlerChoice = None,
    titler_model: str | None = None,
) -> Segmenter:
    """Use TF Serving or ``storyseam serve``, at ``grpc://host:port`` or ``http://host:port``.

    The models are ``stories`` and ``speakers``, unless ``name`` gives another for its own task.
    ``version`` or ``label`` picks a version of ``name``, or else of both. A task that the server
    lacks is done here by ``fast``. Nothing is sent until the first use. ``load`` tells of titlers.
    """
    from storyseam.serving.client.connect import connect_server

    describer = Describer.of(titler, titler_model)
    scorer = connect_server(url, name, version, label, timeout, headers, ca_file)
    return Segmenter(scorer, describer)
