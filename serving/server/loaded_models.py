"""This server's own models, as the scorer of one ``/v1/segment`` request."""

import time
from dataclasses import dataclass

from tensorflow_serving.apis import model_pb2

from storyseam.scorer import TASKS, Scorer
from storyseam.serving.client.remote_scorer import RemoteScorer
from storyseam.serving.combined_scorer import CombinedScorer
from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.server.manager import Manager
from storyseam.serving.server.options import Options


def loaded_scorer(manager: Manager, options: Options, timeout: float) -> Scorer:
    """It keeps the versions that are served now, whatever is pushed while it works."""
    chosen = options.segment_model
    names = [chosen] if chosen else []
    names += [task for task in TASKS if task in manager and task != chosen]
    if not names:
        raise StatusError(
            Code.UNAVAILABLE,
            "The server has no model named 'stories' or 'speakers'. Start it with --segment_model.",
        )
    scorers = []
    for name in names:
        if name in options.bundled_fast:
            continue
        label = options.segment_label if chosen in (None, name) else None
        try:
            version, model = manager.find(model_pb2.ModelSpec(name=name, version_label=label))
        except StatusError as error:  # The caller chose neither the name nor the label.
            raise StatusError(Code.UNAVAILABLE, str(error)) from None
        scorers.append(RemoteScorer(_InProcess(version, model), "this server", name, timeout))
    return CombinedScorer(lambda: scorers)


@dataclass(frozen=True)
class _InProcess:
    """A ``Transport`` with no socket."""

    version: int
    model: SavedModel

    def predict(self, signature: str, inputs: Tensors, deadline: float) -> tuple[Tensors, int]:
        return self.model.run(signature, inputs, deadline - time.monotonic()), self.version

    def ask_status(self, deadline: float) -> None:
        """The model is here."""

    def close(self) -> None:
        """There is no connection to release."""
