"""From a model's name to its scorer. A new source of models goes in ``locate``."""

import os
from functools import partial

from storyseam import bundled, storage
from storyseam.errors import ModelError
from storyseam.scorer import Scorer, TaskScorer
from storyseam.serving import registry
from storyseam.serving.combined_scorer import CombinedScorer
from storyseam.serving.protocol.versions import GRAPH_FILE, served_tasks, version_folders


def open_scorer(name: str) -> Scorer:
    """Load a model in this process. ``fast`` does any task that it lacks."""
    location = locate(name)
    if location in bundled.NAMES:
        from storyseam.serving.local.onnx_scorer import FastScorer

        return FastScorer(location)
    return CombinedScorer(partial(_load_exports, saved_models(location))).opened()


def locate(name: str) -> str:
    """A bundled model's name, or a folder's URL or absolute path: the same in any process."""
    if name in bundled.NAMES or "://" in name:
        return name.rstrip("/")
    if registry.is_registered_name(name):
        return registry.serving_folder(name)
    if not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise ModelError(
            f"{name}: no such model. Give {', '.join(bundled.NAMES)}, a run's serving folder or "
            "models:/<name>@<alias>."
        )
    return os.path.abspath(name)  # noqa: PTH100 (a link's own name may be its version)


def saved_models(location: str) -> list[str]:
    """The newest version of each task in a ``serving`` folder, a task's folder or one version."""
    try:
        if storage.exists(f"{location}/{GRAPH_FILE}"):
            return [location]
        bases = [location] if version_folders(location) else served_tasks(location).values()
        return [max(version_folders(base).items())[1] for base in bases]
    except OSError as error:
        raise ModelError(f"{location}: cannot read this folder ({error}).") from None


def _load_exports(folders: list[str]) -> list[TaskScorer]:
    from storyseam.serving.local.saved_model_scorer import SavedModelScorer

    return [SavedModelScorer(folder) for folder in folders]
