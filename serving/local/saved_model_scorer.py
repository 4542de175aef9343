"""Score with an export in this process."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath

from storyseam.errors import ModelError
from storyseam.scorer import Floats, Scores, Task, TaskScorer
from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.signature import Tensors, request_for, scores_from, settings_request
from storyseam.serving.protocol.status import StatusError
from storyseam.serving.protocol.versions import version_number
from storyseam.serving.windows import score_in_windows


class SavedModelScorer(TaskScorer):
    """Its version is the folder's name, or 0 where that is not a number."""

    def __init__(self, version_dir: str | os.PathLike[str]) -> None:
        self._folder = os.fspath(version_dir)
        self._version = version_number(PurePath(self._folder).name) or 0
        try:
            self._model = SavedModel(self._folder)
        except StatusError as error:
            raise ModelError(
                f"{self._folder}: cannot load this model ({error}). Export it again, or use "
                "another version."
            ) from error

    @cached_property
    def task(self) -> Task:
        return self._ask(settings_request(), 0).settings["task"]

    def score(self, sentences: Sequence[str], evidence: Floats | None = None) -> Scores:
        return score_in_windows(self._score_window, sentences, evidence)

    def close(self) -> None:
        """There is no connection to release."""

    def _score_window(self, sentences: Sequence[str], evidence: Floats | None) -> Scores:
        return self._ask(request_for(sentences, evidence), len(sentences))

    def _ask(self, request: tuple[str, Tensors], sentences: int) -> Scores:
        try:
            outputs = self._model.run(*request)
        except StatusError as error:
            raise ModelError(f"{self._folder}: cannot run this model: {error}") from error
        return scores_from(outputs, sentences, self._version, self._folder)
