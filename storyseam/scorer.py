"""The one protocol between a model, wherever it runs, and the decoders."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, Self, get_args

import numpy as np
from numpy.typing import NDArray

from storyseam.errors import ModelError
from storyseam.text.speaker_marks import has_all_turns
from storyseam.transcript import Transcript

Task = Literal["stories", "speakers"]
TASKS: tuple[Task, ...] = get_args(Task)

SETTINGS_FORMAT_VERSION = 1
DEFAULT_SIGNATURE = "serving_default"
#: Takes one more input, ``evidence``: float32 [transcripts, sentences, EVIDENCE_CHANNELS].
EVIDENCE_SIGNATURE = "with_evidence"
EVIDENCE_CHANNELS = 2
UNKNOWN = -1.0
#: In characters. Of a longer one a model reads the two ends, since no window can divide it.
LONGEST_SENTENCE = 20_000
#: Every model's output.
SCORES = "scores"
#: Outputs that only some models have. One has a column for each of ``KINDS``. The other's second
#: column is the probability that a boundary here is between news stories, not chapters of talk.
KIND_SCORES, NEWS_SCORES = EXTRA_OUTPUTS = ("kinds", "news")

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Scores:
    """One model version's answer for one transcript."""

    #: Probabilities, [sentences, classes].
    values: Floats
    #: ``format_version``, ``name``, ``task`` and ``decoder``, from the same version as the values.
    settings: Mapping[str, Any]
    version: int
    #: Those of ``EXTRA_OUTPUTS`` that the model has, each with a row for every sentence.
    extras: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, outputs: Mapping[str, Floats], settings: Mapping[str, Any], version: int) -> Self:
        extras = {name: outputs[name] for name in EXTRA_OUTPUTS if name in outputs}
        return cls(outputs[SCORES], settings, version, extras)

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> Self:
        outputs = [part.outputs for part in parts]
        joined = {name: np.concatenate([each[name] for each in outputs]) for name in outputs[0]}
        return cls.of(joined, parts[0].settings, parts[0].version)

    @property
    def outputs(self) -> dict[str, Floats]:
        return {SCORES: self.values, **self.extras}

    @property
    def model(self) -> str:
        return f"{self.settings['name']}/{self.version}"

    def rows(self, kept: slice) -> Self:
        outputs = {name: values[kept] for name, values in self.outputs.items()}
        return self.of(outputs, self.settings, self.version)


@dataclass(frozen=True)
class PreparedText:
    """A transcript as models read it: the words, and what the source shows between sentences."""

    sentences: Sequence[str]
    #: [sentences, EVIDENCE_CHANNELS], as ``evidence_of`` gives it.
    known: Floats | None = None
    #: A BCP 47 code, by which the bundled models share out the work.
    language: str | None = None

    @classmethod
    def of(cls, transcript: Transcript) -> Self:
        return cls(*scorer_arguments(transcript), transcript.language)

    def evidence(self, task: Task) -> Floats | None:
        """A speaker model has only ever been shown the pauses."""
        if task == "stories" or self.known is None:
            return self.known
        return _if_any(np.where([True, False], self.known, np.float32(UNKNOWN)))


class Scorer(Protocol):
    """Prepared text in, scores out. Threads, windows and servers are its own affair."""

    @property
    def tasks(self) -> tuple[Task, ...]:
        """Those that its own model does."""

    def score(self, text: PreparedText, tasks: Collection[Task]) -> Mapping[Task, Scores]:
        """At least one sentence, however many. Work may go on until a task is looked up.

        ``speakers`` is left out where it has no model for the text's language.
        """

    def close(self) -> None:
        """Release connections."""


class TaskScorer(Protocol):
    """One export, wherever it runs."""

    @property
    def task(self) -> Task: ...

    def score(self, sentences: Sequence[str], evidence: Floats | None = None) -> Scores:
        """Score one transcript of at least one sentence, however long."""

    def close(self) -> None:
        """Release connections."""


class ScoresByTask(Mapping[Task, Scores]):
    """Waits for a task's scores when they are first looked up."""

    def __init__(self, tasks: Collection[Task], wait: Callable[[Task], Scores]) -> None:
        self._wait = wait
        self._scores: dict[Task, Scores | None] = dict.fromkeys(tasks)

    def __getitem__(self, task: Task) -> Scores:
        scores = self._scores[task] = self._scores[task] or self._wait(task)
        return scores

    def __contains__(self, task: object) -> bool:
        return task in self._scores

    def __iter__(self) -> Iterator[Task]:
        return iter(self._scores)

    def __len__(self) -> int:
        return len(self._scores)


def parse_settings(text: str | bytes, source: str) -> dict[str, Any]:
    """Read a model's ``settings`` output. ``source`` names the model in errors."""
    try:
        settings = json.loads(text)
        version = int(settings["format_version"])
    except (ValueError, KeyError, TypeError):
        raise ModelError(f"{source}: its settings are not those of a storyseam model.") from None
    if version > SETTINGS_FORMAT_VERSION:
        raise ModelError(
            f"{source}: its settings have format version {version}, and this storyseam reads up "
            f"to {SETTINGS_FORMAT_VERSION}. Upgrade storyseam."
        )
    return settings


def true_starts(transcript: Transcript, task: Task) -> list[int]:
    return transcript.story_starts() if task == "stories" else transcript.turn_starts()


def scorer_arguments(transcript: Transcript) -> tuple[list[str], Floats | None]:
    return [_clipped(sentence.text) for sentence in transcript.sentences], evidence_of(transcript)


def _clipped(text: str) -> str:
    if len(text) <= LONGEST_SENTENCE:
        return text
    return f"{text[: LONGEST_SENTENCE // 2]} {text[-LONGEST_SENTENCE // 2 :]}"


def evidence_of(transcript: Transcript) -> Floats | None:
    """For each sentence, the pause before it in seconds and whether a known turn starts there.

    A channel that the source cannot tell holds ``UNKNOWN``; None means that both do.
    """
    sentences = transcript.sentences
    evidence = np.full((len(sentences), EVIDENCE_CHANNELS), UNKNOWN, np.float32)
    if any(sentence.end is not None for sentence in sentences):
        starts = np.array([sentence.start for sentence in sentences], float)
        ends = np.array([sentence.end for sentence in sentences], float)
        pauses = np.maximum(starts[1:] - ends[:-1], 0)
        # Cues laid end to end say nothing about silence.
        if (pauses > 0).any():
            evidence[1:, 0] = np.nan_to_num(pauses, nan=UNKNOWN)
    if turns := transcript.turn_starts():
        evidence[:, 1] = 0 if has_all_turns(transcript) else UNKNOWN
        evidence[turns, 1] = 1
    return _if_any(evidence)


def _if_any(evidence: Floats) -> Floats | None:
    return evidence if (evidence != UNKNOWN).any() else None
