"""Gather each task's scores, one transcript at a time."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.errors import InputError
from storyseam.evaluation import metrics
from storyseam.evaluation.conditions import GIVEN, prepare, sentence_positions, word_positions
from storyseam.evaluation.metrics import Counts, match_boundaries
from storyseam.result import Result
from storyseam.scorer import TASKS, Task
from storyseam.transcript import Transcript, labelled_kinds

if TYPE_CHECKING:
    from storyseam.segmenter import Segmenter


class StoryTally:
    """Story scores, gathered one transcript at a time. It keeps numbers, and no text."""

    def __init__(self) -> None:
        #: For each predicted boundary, its confidence and whether it was right: the arguments
        #: of ``metrics.reliability_bins``.
        self.confidences: list[float] = []
        self.matched: list[bool] = []
        #: For each transcript, its matches, and its stories found over its true ones.
        self.counts: list[Counts] = []
        self.count_ratios: list[float] = []
        self._exact = self._even = self._not_stories = Counts()
        self._window_errors: list[tuple[float, float, float]] = []

    def add(self, reference: Transcript, result: Result) -> None:
        true = reference.story_starts()
        found = [story.first_sentence for story in result.stories[1:]]

        true_words, found_words = word_positions(reference, result)
        targets, guesses = true_words[true].tolist(), found_words[found].tolist()
        self.counts.append(match_boundaries(targets, guesses, TOLERANCE_WORDS))
        self.confidences += [story.confidence for story in result.stories[1:]]
        self.matched += metrics.matched_predictions(targets, guesses, TOLERANCE_WORDS)

        words = sum(sentence.word_count for sentence in reference.sentences)
        evenly_spaced = np.linspace(0, words, len(true) + 2)[1:-1].tolist()
        self._even += match_boundaries(targets, evenly_spaced, TOLERANCE_WORDS)

        self.count_ratios.append((len(found) + 1) / (len(true) + 1))
        if len(kinds := labelled_kinds(reference)) == len(true) + 1:
            self._not_stories += _words_outside_stories(
                np.repeat(np.array(kinds) != "story", np.diff([0, *targets, words])),
                np.repeat(
                    [s.kind != "story" for s in result.stories], np.diff([0, *guesses, words])
                ),
            )

        true_places, found_places = sentence_positions(reference, result)
        self._exact += match_boundaries(true_places[true].tolist(), found_places[found].tolist(), 0)

        length = len(reference.sentences)
        if length > metrics.NARROWEST_WINDOW:
            gaps = np.unique(np.rint(found_places[found]).clip(1, length - 1)).astype(int).tolist()
            self._window_errors.append(
                (
                    metrics.pk(true, gaps, length),
                    metrics.window_diff(true, gaps, length),
                    metrics.pk(true, [], length),
                )
            )

    def scores(self) -> dict[str, float]:
        pk, window_diff, uncut_pk = np.mean(self._window_errors or [(0, 0, 0)], axis=0).tolist()
        scores = _pooled(self.counts) | {
            "exact_f1": self._exact.f1,
            "even_f1": self._even.f1,
            "pk": pk,
            "window_diff": window_diff,
            "uncut_pk": uncut_pk,
            "calibration_error": metrics.calibration_error(self.confidences, self.matched),
            "count_ratio": float(np.median(self.count_ratios or [1])),
        }
        if self._not_stories.hits + self._not_stories.misses:
            scores["kind_f1"] = self._not_stories.f1
        return scores


def _words_outside_stories(true: NDArray, found: NDArray) -> Counts:
    return Counts(
        hits=int((true & found).sum()),
        false_alarms=int((found & ~true).sum()),
        misses=int((true & ~found).sum()),
    )


class TurnTally:
    """Speaker-change scores, gathered one transcript at a time."""

    def __init__(self) -> None:
        self._counts: list[Counts] = []
        self._gaps = 0

    def add(self, reference: Transcript, result: Result) -> None:
        true = reference.turn_starts()
        found = [turn.first_sentence for turn in result.turns[1:]]
        true_places, found_places = sentence_positions(reference, result)
        self._counts.append(
            match_boundaries(true_places[true].tolist(), found_places[found].tolist(), 0)
        )
        # Wherever either side ends a sentence, there was a decision to get right.
        gaps = match_boundaries(true_places[1:].tolist(), found_places[1:].tolist(), 0)
        self._gaps += gaps.hits + gaps.false_alarms + gaps.misses

    def scores(self) -> dict[str, float]:
        scores = _pooled(self._counts)
        errors = scores["false_alarms"] + scores["misses"]
        return scores | {"accuracy": 1 - errors / max(self._gaps, 1), "gaps": self._gaps}


def _pooled(counts: list[Counts]) -> dict[str, float]:
    total = sum(counts, Counts())
    low, high = metrics.f1_interval(counts)
    return {
        "f1": total.f1,
        "f1_low": low,
        "f1_high": high,
        "precision": total.precision,
        "recall": total.recall,
        "transcripts": len(counts),
        "hits": total.hits,
        "false_alarms": total.false_alarms,
        "misses": total.misses,
    }


def evaluate(
    segmenter: "Segmenter",
    transcripts: Iterable[Transcript],
    condition: str = GIVEN,
    tasks: Collection[Task] = TASKS,
    **limits: Any,
) -> dict[Task, dict[str, Any]]:
    """Segment each transcript with its labels hidden, and score the tasks that it has labels for.

    A task's scores come with ``model``, the name and version that answered. A task for which no
    transcript has labels is left out.
    """
    tallies: dict[Task, StoryTally | TurnTally] = {"stories": StoryTally(), "speakers": TurnTally()}
    # A server may move to a new version part of the way through.
    models: dict[Task, set[str]] = {task: set() for task in TASKS}
    for transcript in transcripts:
        reference, hidden = prepare(transcript, condition)
        scored = labelled_tasks(reference, tasks)
        if not scored:
            continue
        try:
            result = segmenter.segment(hidden, turns="speakers" in scored, **limits)
        except InputError as error:
            raise InputError(f"{transcript.id}: {error}") from None
        # Turns that no model guessed, as in most languages, are not scored.
        for task in filter(result.models.__contains__, scored):
            tallies[task].add(reference, result)
            models[task].add(result.models[task])
    return {
        task: {"model": ", ".join(sorted(names)), **tallies[task].scores()}
        for task, names in models.items()
        if names
    }


def labelled_tasks(transcript: Transcript, tasks: Collection[Task]) -> list[Task]:
    """Those of ``tasks`` that the transcript has labels for."""
    labelled = {
        "stories": any(sentence.story is not None for sentence in transcript.sentences),
        "speakers": any(sentence.speaker is not None for sentence in transcript.sentences),
    }
    return [task for task in tasks if labelled[task]]
