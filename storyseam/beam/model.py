"""The model that a transform names, opened once in each worker process."""

import os
import pickle
from functools import partial

from apache_beam.utils.shared import Shared

from storyseam import api, models
from storyseam.errors import InputError
from storyseam.segmenter import Segmenter
from storyseam.serving import registry

ModelChoice = str | os.PathLike[str] | Segmenter | None


class WorkerModel:
    """Make it with the transform, and call ``acquire`` in a ``DoFn``'s ``setup``."""

    def __init__(self, model: ModelChoice, server: str | None) -> None:
        if server is not None and model is not None:
            raise InputError(
                "model and server exclude each other. To choose among a server's models, give "
                "model=storyseam.connect(url, name=...)."
            )
        if server is not None:
            model = api.connect(server)  # It sends nothing yet, but checks the URL.
        if isinstance(model, Segmenter):
            # Unpickled with the DoFn, it would be loaded once for each thread.
            self._open = partial(pickle.loads, pickle.dumps(model))
        else:
            self._open = partial(api.load, name_for_workers(os.fspath(model or "fast")))
        self._shared = Shared()

    def acquire(self) -> Segmenter:
        return self._shared.acquire(self._open)


def name_for_workers(name: str) -> str:
    """Workers ask a registry themselves, and may see folders that this machine does not."""
    if registry.is_registered_name(name):
        return registry.pinned(name)
    return os.path.normpath(name) if name.startswith("/") else models.locate(name)
