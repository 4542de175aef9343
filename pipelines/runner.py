"""Run stages, reuse those whose inputs, settings and code are unchanged, and record lineage."""

import hashlib
import inspect
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, Concatenate, ParamSpec, TypeVar

import tensorflow as tf
from filelock import FileLock, Timeout
from pydantic import BaseModel

from storyseam import storage
from storyseam.components.artifacts import Artifact
from storyseam.components.packaging.code_hash import code_hash
from storyseam.errors import StoryseamError

A = TypeVar("A", bound=Artifact)
P = ParamSpec("P")

ARTIFACT_FORMAT_VERSION = 1
#: Written last, so a folder without it is no artifact.
MANIFEST = "artifact.json"
#: These parameters say where things lie or run, and whom a stage reports to, not what it makes.
_UNHASHED = ("output", "location", "beam_options", "on_epoch")
_LIBRARIES = ("apache-beam", "keras", "nltk", "scikit-learn", "tensorflow", "tensorflow-text")


class Runner:
    def __init__(self, root: str) -> None:
        self._root = root
        #: For each stage run so far: its name, its artifact's key, and whether it was reused.
        self.stages: list[dict[str, Any]] = []

    def run(self, stage: Callable[Concatenate[A, P], None], *args: P.args, **kwargs: P.kwargs) -> A:
        signature, name = inspect.signature(stage), stage.__name__
        arguments = signature.bind(None, *args, **kwargs).arguments
        manifest = _manifest(stage, {k: v for k, v in arguments.items() if k not in _UNHASHED})
        key = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()[:16]
        output = signature.parameters["output"].annotation(f"{self._root}/artifacts/{name}/{key}")

        reused = storage.exists(output / MANIFEST)
        if all(earlier["key"] != key for earlier in self.stages):
            print(f"{name}: {'reused' if reused else 'running'}", file=sys.stderr)
            self.stages.append({"stage": name, "key": key, "reused": reused})
        if not reused:
            _clear(output)
            started = time.monotonic()
            stage(output, *args, **kwargs)
            seconds = round(time.monotonic() - started, 1)
            storage.write_json(output / MANIFEST, manifest | {"seconds": seconds})
            storage.remove(output / "checkpoints")
        return output


@contextmanager
def working_in(root: str) -> Iterator[None]:
    """Have the root to oneself, and report its storage's faults as the user's to mend."""
    try:
        with _exclusive(root):
            yield
    except (OSError, tf.errors.ResourceExhaustedError, tf.errors.PermissionDeniedError) as error:
        cause = " ".join(str(error).split())[-300:]
        raise StoryseamError(
            f"{root}: the work stopped ({cause}). Mend that and run again: nothing is lost."
        ) from error


@contextmanager
def _exclusive(root: str) -> Iterator[None]:
    """Wait for any other run on a local root. The system frees the lock if its holder dies."""
    storage.make_folder(root)
    if storage.is_url(root):
        storage.exists(root)  # A missing bucket shows before any work is done.
        yield
        return
    lock = FileLock(f"{root}/.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run in {root}", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _manifest(stage: Callable[..., None], arguments: dict[str, Any]) -> dict[str, Any]:
    inputs = {name: value for name, value in arguments.items() if isinstance(value, Artifact)}
    settings = {name: value for name, value in arguments.items() if name not in inputs}
    # A model's code is found through its settings, not through the stage's imports.
    modules = [type(value).__module__ for value in settings.values()]
    return {
        "format_version": ARTIFACT_FORMAT_VERSION,
        "stage": stage.__name__,
        "inputs": {name: {"type": type(a).__name__, "key": a.key} for name, a in inputs.items()},
        "settings": json.loads(json.dumps(settings, default=BaseModel.model_dump)),
        "code": code_hash(stage.__module__, *modules),
        "libraries": {name: version(name) for name in _LIBRARIES},
    }


def _clear(output: Artifact) -> None:
    """Remove what an interrupted run left, but for the checkpoints that training resumes from."""
    storage.make_folder(output.uri)
    for name in storage.children(output.uri):
        if name != "checkpoints":
            storage.remove(output / name)
