"""All that decides a result, other than the input."""

import hashlib
import json
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from storyseam import api, bundled, models, storage
from storyseam.beam.worker import name_for_workers
from storyseam.errors import ModelError
from storyseam.formats import ReadOptions
from storyseam.options import Options
from storyseam.segmenter import Segmenter
from storyseam.titles.describer import TitlerChoice
from storyseam.titles.protocol import name_of


@dataclass(frozen=True)
class Settings:
    """As a receipt stores them, so an earlier version's can be told from today's."""

    #: A hash of the model's files, the titler and storyseam's version.
    model_digest: str
    format: str
    input_format: str | None
    #: The keyword arguments of ``Segmenter.segment``.
    options: dict[str, Any]
    time_unit: str | None = None
    frame_rate: float | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, model: "Model", format_name: str, reading: ReadOptions, options: Options) -> Self:
        stored = json.loads(json.dumps(asdict(options)))
        return cls(model.digest, format_name, options=stored, **asdict(reading))

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(**{each.name: getattr(self, each.name) for each in fields(ReadOptions)})


@dataclass(frozen=True)
class Model:
    name: str
    #: An endpoint, a trained titler's folder, or None.
    titler: TitlerChoice
    digest: str

    @classmethod
    def find(cls, name: str, titler: TitlerChoice) -> Self:
        name = name_for_workers(name)
        titler = storage.absolute(titler) if isinstance(titler, str) else titler
        model = cls(name, titler, _digest(name, titler))
        load(model)  # A broken model shows before any work is done.
        return model


@lru_cache(maxsize=1)
def load(model: Model) -> Segmenter:
    """Once in a process, whatever number of jobs it works for."""
    segmenter = api.load(model.name, titler=model.titler)
    if _digest(model.name, model.titler) != model.digest:
        raise ModelError(
            f"{model.name}: a worker has another version of this model, or of storyseam, than the "
            "batch began with. Make them the same, and run again."
        )
    return segmenter


def _digest(name: str, titler: TitlerChoice = None) -> str:
    location = models.locate(name)
    digest = hashlib.sha256(version("storyseam").encode())
    # Any model may leave a task or a language to a bundled one.
    folders = [str(folder) for folder in sorted(bundled.ROOT.glob("[!_]*")) if folder.is_dir()]
    if location in bundled.NAMES:
        digest.update(location.encode())
    else:
        folders += models.saved_models(location)
    if isinstance(titler, str):
        folders.append(titler)
    elif callable(titler):
        digest.update(repr((getattr(titler, "url", None), name_of(titler))).encode())
    for folder in folders:
        for path in storage.files_below(folder):
            # Results name an export's version, which is its folder's name.
            digest.update(repr((Path(folder).name, path)).encode())
            with storage.open_file(f"{folder}/{path}") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest()[:32]
