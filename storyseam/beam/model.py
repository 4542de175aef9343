"""The model that a transform names, opened once in each worker process."""

import os
import pickle
from functools import partial
from typing import Any

from apache_beam.utils.shared import Shared

from storyseam import api
from storyseam.beam.worker import name_for_workers
from storyseam.errors import InputError
from storyseam.segmenter import Segmenter
from storyseam.titles.describer import Describer, TitlerChoice

ModelChoice = str | os.PathLike[str] | Segmenter | None


class WorkerModel:
    """Make it with the transform, and call ``acquire`` in a ``DoFn``'s ``setup``."""

    def __init__(
        self,
        model: ModelChoice,
        server: str | None,
        titler: TitlerChoice = None,
        titler_model: str | None = None,
    ) -> None:
        titling: dict[str, Any] = {"titler": titler, "titler_model": titler_model}
        Describer.of(titler, titler_model)  # A mistake shows before the job starts.
        if server is not None and model is not None:
            raise InputError(
                "model and server exclude each other. To choose among a server's models, give "
                "model=storyseam.connect(url, name=...)."
            )
        if server is not None:
            api.connect(server)  # It sends nothing yet, but checks the URL.
            self._open = partial(api.connect, server, **titling)
        elif isinstance(model, Segmenter):
            if titler is not None:
                raise InputError("A Segmenter has its own titler. Give it to load or connect.")
            # Unpickled with the DoFn, it would be loaded once for each thread.
            self._open = partial(pickle.loads, pickle.dumps(model))
        else:
            self._open = partial(api.load, name_for_workers(os.fspath(model or "fast")), **titling)
        self._shared = Shared()

    def acquire(self) -> Segmenter:
        return self._shared.acquire(self._open)
