"""A scorer made of one model for each task."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, Self

from storyseam.scorer import PreparedText, Scorer, Scores, ScoresByTask, Task, TaskScorer
from storyseam.text.languages import is_english


class CombinedScorer(Scorer):
    """``fast`` does any task that has no model here, and what a bundled model leaves to it.

    ``find`` opens the models on first use, and again after ``close`` or in another process. Of two
    for one task, the first counts.
    """

    def __init__(self, find: Callable[[], Iterable[TaskScorer]]) -> None:
        self._find = find

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._find,)

    @cached_property
    def _models(self) -> Mapping[Task, TaskScorer]:
        models: dict[Task, TaskScorer] = {}
        for model in self._find():
            if models.setdefault(model.task, model) is not model:
                model.close()
        return models

    def opened(self) -> Self:
        """Open the models now, so that a broken one shows at once."""
        _ = self._models
        return self

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(self._models)

    def score(self, text: PreparedText, tasks: Collection[Task]) -> Mapping[Task, Scores]:
        left: Mapping[Task, Scores] = {}
        if lacking := [task for task in tasks if not self._does(task, text)]:
            from storyseam.serving.local.onnx_scorer import FastScorer

            left = FastScorer().score(text, lacking)

        def scores_for(task: Task) -> Scores:
            if task in lacking:
                return left[task]
            return self._models[task].score(text.sentences, text.evidence(task))

        return ScoresByTask([t for t in tasks if t not in lacking or t in left], scores_for)

    def _does(self, task: Task, text: PreparedText) -> bool:
        if task not in self._models or is_english(text.language):
            return task in self._models
        # Asked each time, since a server may have moved to another version.
        return "other_languages" not in self._models[task].score(["."]).settings

    def close(self) -> None:
        for model in self.__dict__.pop("_models", {}).values():
            model.close()
