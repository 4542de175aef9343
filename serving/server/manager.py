"""Which versions of which models are loaded, as the config and the folders change."""

import gc
import logging
import threading
import time
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.status import Code, StatusError, invalid
from storyseam.serving.protocol.versions import version_folders
from storyseam.serving.server.config import models_in, wanted_versions
from storyseam.serving.server.options import Options
from storyseam.serving.server.warmup import warm_up

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Version:
    state: Literal["LOADING", "AVAILABLE", "END"]
    model: SavedModel | None = None
    code: Code = Code.OK
    error: str = ""
    failures: int = 0
    retry_at: float = 0.0


@dataclass
class _Model:
    config: Any
    #: Replaced, never changed in place, so that requests read it without a lock.
    versions: dict[int, Version] = field(default_factory=dict)
    listing_error: str = ""

    def loaded(self) -> dict[int, SavedModel]:
        return {number: version.model for number, version in self.versions.items() if version.model}

    def record(self, number: int, version: Version) -> None:
        self.versions = self.versions | {number: version}


class Manager:
    """A request keeps the model that it was given alive, so unloading fails no request."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._models: dict[str, _Model] = {}
        self._changing = threading.Lock()

    def __contains__(self, name: str) -> bool:
        return name in self._models

    def find(self, spec: Any) -> tuple[int, SavedModel]:
        """The loaded version that a ``ModelSpec`` asks for."""
        model = self._named(spec)
        loaded = model.loaded() if model else {}
        if spec.HasField("version_label"):
            if not model or spec.version_label not in model.config.version_labels:
                raise invalid(f"Unrecognized servable version label: {spec.version_label}")
            number = model.config.version_labels[spec.version_label]
        elif spec.HasField("version"):
            number = spec.version.value
        elif loaded:
            number = max(loaded)
        else:
            raise _not_found(f"Servable not found for request: Latest({spec.name})")
        if number not in loaded:
            raise _not_found(f"Servable not found for request: Specific({spec.name}, {number})")
        return number, loaded[number]

    def states(self, spec: Any) -> dict[int, Version]:
        """Unloaded versions too. A label is ignored, as the stock server ignores it."""
        model = self._named(spec)
        versions = model.versions if model else {}
        if spec.HasField("version"):
            if (number := spec.version.value) not in versions:
                raise _not_found(f"Could not find version {number} of model {spec.name}")
            return {number: versions[number]}
        if not versions:
            raise _not_found(f"Could not find any versions of model {spec.name}")
        return versions

    def all_states(self) -> dict[str, dict[int, Version]]:
        return {name: model.versions for name, model in self._models.items()}

    def configure(self, server_config: Any) -> None:
        """Replace the config, once its newly named models have loaded; or change nothing."""
        configs = models_in(server_config)
        with self._changing:
            for name, config in configs.items():
                self._check_labels(config, self._models.get(name))
            kept = {name: self._models[name] for name in configs if name in self._models}
            new = {name: self._start(configs[name]) for name in configs if name not in kept}
            for name, model in kept.items():
                model.config = configs[name]
            self._models = kept | new
        self.poll()

    def poll(self) -> None:
        with self._changing:
            for model in self._models.values():
                try:
                    self._update(model)
                    model.listing_error = ""
                except OSError as error:  # A share that is away for a while unloads nothing.
                    if str(error) != model.listing_error:
                        log.warning("Cannot list the versions of %s: %s", model.config.name, error)
                    model.listing_error = str(error)

    def _named(self, spec: Any) -> _Model | None:
        if not spec.name:
            raise invalid("ModelSpec has no name specified.")
        return self._models.get(spec.name)

    def _check_labels(self, config: Any, model: _Model | None) -> None:
        before = model.config.version_labels if model else {}
        for label, number in config.version_labels.items():
            if before.get(label) == number or (model and number in model.loaded()):
                continue
            if label in before or not self._options.allow_version_labels_for_unavailable_models:
                raise StatusError(
                    Code.FAILED_PRECONDITION,
                    f"Request to assign label {label} to version {number} of model {config.name}, "
                    "which is not currently available for inference. Load the version first, or "
                    "for a new label pass --allow_version_labels_for_unavailable_models.",
                )

    def _start(self, config: Any) -> _Model:
        model = _Model(config)
        try:
            self._update(model)
        except OSError as error:
            raise _not_found(
                f"Could not read base path {config.base_path} of model {config.name} "
                f"({error.strerror or error}). Give the folder that holds its numbered versions."
            ) from None
        for number, version in model.versions.items():
            if version.failures:
                raise StatusError(
                    version.code,
                    f"Version {number} in {config.base_path} cannot be loaded ({version.error}). "
                    "Remove it, or export it again.",
                )
        if not model.versions:
            log.warning("Waiting for a version of %s in %s.", config.name, config.base_path)
        return model

    def _update(self, model: _Model) -> None:
        folders = version_folders(model.config.base_path)
        wanted = wanted_versions(model.config, folders)
        for number in wanted:
            if self._is_due(model.versions.get(number)):
                self._load(model, number, folders[number])
        loaded = set(model.loaded())
        spare = sorted(loaded.difference(wanted))
        if wanted and loaded.isdisjoint(wanted):
            spare = spare[:-1]  # The newest keeps serving until a wanted version can.
        for number in spare:
            model.record(number, Version("END"))
            log.info("Unloaded %s/%d.", model.config.name, number)
        for number, version in model.versions.items():
            if version.failures and number not in wanted:  # Its number may be used again.
                model.record(number, replace(version, state="END", failures=0, retry_at=0.0))
        if spare:
            gc.collect()  # A graph is full of cycles.

    def _is_due(self, version: Version | None) -> bool:
        return version is None or (
            version.model is None
            and version.failures <= self._options.max_num_load_retries
            and version.retry_at <= time.monotonic()
        )

    def _load(self, model: _Model, number: int, folder: str) -> None:
        options, name = self._options, model.config.name
        version = replace(model.versions.get(number, Version("LOADING")), state="LOADING")
        model.record(number, version)
        try:
            loaded = SavedModel(folder)
            if options.enable_model_warmup:
                warm_up(loaded, folder)
        except StatusError as error:
            failures = version.failures + 1
            failed = Version(
                "LOADING" if failures <= options.max_num_load_retries else "END",
                code=error.code,
                error=str(error),
                failures=failures,
                retry_at=time.monotonic() + options.load_retry_interval_micros / 1e6,
            )
            model.record(number, failed)
            if name in self:  # Otherwise the caller of ``configure`` is told.
                log.warning("Cannot load %s/%d: %s", name, number, error)
        else:
            model.record(number, Version("AVAILABLE", loaded))
            if name in self:
                log.info("Loaded %s/%d.", name, number)


def _not_found(message: str) -> StatusError:
    return StatusError(Code.NOT_FOUND, message)
