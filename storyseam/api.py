"""The functions that ``storyseam`` exports."""

import os
from collections.abc import Mapping
from pathlib import Path

from storyseam import bundled, formats
from storyseam.errors import InputError, ModelError
from storyseam.scorer import TASKS, Scorer, Task
from storyseam.segmenter import Segmenter
from storyseam.serving.protocol.versions import served_tasks, version_folders
from storyseam.transcript import Transcript

PathLike = str | os.PathLike[str]


def read(path: PathLike, input_format: str | None = None) -> Transcript:
    """The transcript in a file of any supported format."""
    first, *others = read_all(path, input_format)
    if others:
        raise InputError(f"{path}: it holds {len(others) + 1} transcripts. Use storyseam.read_all.")
    return first


def read_all(path: PathLike, input_format: str | None = None) -> list[Transcript]:
    """Every transcript in a file; a corpus holds many."""
    return formats.read_all(os.fspath(path), input_format)


def load(model: PathLike = "fast") -> Segmenter:
    """Run a model in this process: ``fast``, ``accurate``, or one that a pipeline has exported.

    A path may be a pipeline's ``serving`` folder, a task's folder in it, or one version.
    """
    scorers: dict[Task, Scorer]
    if model == "accurate":
        from storyseam.components.packaging.bundles import bundled_scorer

        scorers = {"stories": bundled_scorer("accurate", "stories")}
    elif model == "fast":
        scorers = {task: _fast(task) for task in TASKS}
    else:
        from storyseam.serving.local.saved_model_scorer import SavedModelScorer

        loaded = map(SavedModelScorer, saved_models(os.fspath(model)))
        scorers = {_task_of(scorer): scorer for scorer in loaded}
    return Segmenter(lambda: scorers, _fast)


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
    from storyseam.serving.client.connect import UnknownModelError, connect_scorer

    def scorer(model: str) -> Scorer:
        chosen = name in (None, model)
        return connect_scorer(
            url,
            model,
            version=version if chosen else None,
            label=label if chosen else None,
            timeout=timeout,
            headers=headers,
            ca_file=ca_file,
        )

    def find_scorers() -> dict[Task, Scorer]:
        found: dict[Task, Scorer] = {}
        for model in [name, *TASKS] if name else TASKS:
            if model in found:
                continue
            candidate = scorer(model)
            try:
                found.setdefault(_task_of(candidate), candidate)
            except UnknownModelError:
                candidate.close()
                if model == name:
                    raise
        if not found:
            raise UnknownModelError(
                f"{url}: the server has no model named 'stories' or 'speakers'. Give the name of "
                "its model."
            )
        return found

    scorer(name or TASKS[0]).close()  # A mistaken argument shows at once.
    return Segmenter(find_scorers, _fast)


def _fast(task: Task) -> Scorer:
    from storyseam.serving.local.onnx_scorer import fast_scorer

    return fast_scorer(task)


def _task_of(scorer: Scorer) -> Task:
    return scorer.score(["."]).settings["task"]


def saved_models(path: str) -> list[str]:
    """The newest version of each task that the path holds."""
    if "://" not in path and not Path(path).is_dir():
        raise ModelError(
            f"{path}: no such model. Give {', '.join(bundled.NAMES)} or a run's serving folder."
        )
    if Path(path, "saved_model.pb").exists():
        return [path]
    bases = [path] if version_folders(path) else served_tasks(path).values()
    return [max(version_folders(base).items())[1] for base in bases]
