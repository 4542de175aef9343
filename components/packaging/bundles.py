"""Write a bundled model, and rebuild one as a SavedModel when it is to be served."""

import hashlib
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from storyseam import bundled, storage
from storyseam.cache import cache_folder
from storyseam.components.artifacts import Bundle, Vectors, Weights
from storyseam.components.export import write_saved_model
from storyseam.components.packaging.code_hash import code_hash
from storyseam.components.packaging.graph_files import write_graph
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.errors import ModelError
from storyseam.keras_models.registry import model_classes
from storyseam.scorer import TASKS, Task
from storyseam.text.languages import ENGLISH

_VECTOR_FILES = ("text.json", "tables.npz")


def digest(folder: Path) -> str:
    contents = (path.read_bytes() for path in sorted(folder.iterdir()))
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def bundled_vectors(output: Vectors, pieces: bundled.Pieces, contents: str) -> None:
    """``contents`` is their ``digest``, so that an upgrade is noticed."""
    storage.copy_tree(str(bundled.vectors(pieces)), output.uri)


def bundled_model(output: Bundle, name: str, task: Task, contents: str) -> None:
    storage.copy_tree(str(bundled.folder(name, task)), output.uri)


def write_bundle(root: str, weights: Weights, vectors: Vectors, settings: dict[str, Any]) -> None:
    trained, target = (
        StoredModel(weights.uri),
        StoredModel(f"{root}/{settings['name']}/{settings['task']}"),
    )
    halved = {key: value.astype("float16") for key, value in trained.weights().items()}
    storage.write_arrays(f"{target.folder}/weights.npz", halved)
    target.describe(trained.description() | {"settings": settings})
    shared = bundled.VECTOR_FOLDERS[
        "multilingual" if vectors.preparation().sentencepiece else "english"
    ]
    for name in _VECTOR_FILES:
        storage.write_bytes(f"{root}/{shared}/{name}", storage.read_bytes(vectors / name))
    write_graph(target, vectors)


def saved_model(name: str, task: Task) -> Path:
    """A bundled model's version folder, laid out as in a pipeline's ``serving`` folder."""
    target = _cache(name) / task / str(bundled.VERSION)
    try:
        if not target.exists():
            _rebuild(name, task, target)
    except OSError as error:
        raise ModelError(
            f"{target}: cannot keep {name} there ({error.strerror or error}). "
            "Set XDG_CACHE_HOME to a folder that can be written."
        ) from None
    return target


def _cache(name: str) -> Path:
    folders = [bundled.folder(name, task) for task in TASKS]
    folders += sorted({bundled.vectors(bundled.pieces_of(name, task)) for task in TASKS})
    architecture = model_classes()[StoredModel(str(folders[0])).description()["model"]["name"]]
    sources = [*map(digest, folders), code_hash(__name__, architecture.__module__)]
    sources.append(version("tensorflow"))
    key = hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
    return cache_folder() / f"{name}-{key}"


def _rebuild(name: str, task: Task, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / ".lock"):
        if not target.exists():
            print(f"Preparing {name} for {task}, once, in {target}", file=sys.stderr)
            stored, vectors = (
                StoredModel(str(bundled.folder(name, task))),
                Vectors(str(bundled.vectors(bundled.pieces_of(name, task)))),
            )
            partial = target.with_name("partial")
            storage.remove(str(partial))
            model, settings = stored.load(vectors), stored.description()["settings"]
            if name != bundled.MULTILINGUAL or task != "stories":
                settings |= {"languages": [ENGLISH], "other_languages": bundled.MULTILINGUAL}
            write_saved_model(str(partial), model, vectors.preparation(), settings)
            partial.rename(target)
