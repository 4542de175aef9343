"""All that decides a result, other than the input."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from storyseam import api, bundled, models, storage
from storyseam.errors import ModelError
from storyseam.formats import ReadOptions
from storyseam.scorer import TASKS
from storyseam.segmenter import Segmenter


@dataclass(frozen=True)
class Settings:
    #: A hash of the model's files and of storyseam's version.
    model_digest: str
    format: str
    input_format: str | None
    #: The keyword arguments of ``Segmenter.segment``.
    options: dict[str, Any]
    time_unit: str | None = None
    frame_rate: float | None = None

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(self.input_format, self.time_unit, self.frame_rate)


@dataclass(frozen=True)
class Model:
    name: str
    digest: str

    @classmethod
    def find(cls, name: str) -> Self:
        name = models.locate(name)
        model = cls(name, _digest(name))
        load(model)  # A broken model shows before any result is withdrawn.
        return model


@lru_cache(maxsize=1)
def load(model: Model) -> Segmenter:
    """Once in a process, whatever number of jobs it works for."""
    segmenter = api.load(model.name)
    if _digest(model.name) != model.digest:
        raise ModelError(
            f"{model.name}: a worker has another version of this model, or of storyseam, than the "
            "batch began with. Make them the same, and run again."
        )
    return segmenter


def _digest(name: str) -> str:
    # Any model may leave a task to fast.
    bundle = name if name in bundled.NAMES else "fast"
    folders = [str(bundled.VECTORS), *(str(bundled.folder(bundle, task)) for task in TASKS)]
    if name not in bundled.NAMES:
        folders += models.saved_models(name)
    digest = hashlib.sha256(version("storyseam").encode())
    for folder in folders:
        for path in sorted(storage.match(folder)):
            # Results name an export's version, which is its folder's name.
            digest.update(repr((Path(folder).name, path.removeprefix(folder))).encode())
            with storage.open_file(path) as file:
                while block := file.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest()[:32]
