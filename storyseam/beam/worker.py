"""The worker's step, which ``Segment`` and ``batch`` share: an input gives records or rejects."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from storyseam import models
from storyseam.beam.inputs import Input
from storyseam.beam.rows import Reject, storable
from storyseam.errors import InputError, ModelError
from storyseam.formats import ReadOptions
from storyseam.options import Options
from storyseam.segmenter import Segmenter
from storyseam.serving import registry
from storyseam.titles.protocol import collecting_warnings
from storyseam.transcript import Transcript

#: A result as JSON, with its ``source`` and ``warnings``.
Record = dict[str, Any]


@dataclass(frozen=True)
class Worker:
    segmenter: Segmenter
    reading: ReadOptions
    options: Options
    #: So far: stories that the titler left ``untitled``, and results with a ``language`` warning.
    counts: Counter[str] = field(default_factory=Counter)

    def of_input(self, given: Input) -> Iterator[Record | Reject]:
        return self.of(given.source, given.line, lambda: given.transcripts(self.reading))

    def of(
        self, source: str, line: int | None, read: Callable[[], Sequence[Transcript]]
    ) -> Iterator[Record | Reject]:
        try:
            transcripts = read()
        except Exception as error:
            yield reject_for(error, source, line)
            return
        for transcript in transcripts:
            try:
                with collecting_warnings() as untitled:
                    result = self.segmenter.segment(transcript, **asdict(self.options))
            except Exception as error:
                yield reject_for(error, source, line)
            else:
                self.counts["untitled"] += sum(warning.stories for warning in untitled)
                self.counts["language"] += bool(result.warnings)
                yield result.to_dict() | {
                    "id": storable(result.id),
                    "source": storable(source),
                    "warnings": [*transcript.warnings, *result.warnings, *map(str, untitled)],
                }


def reject_for(error: Exception, source: str, line: int | None) -> Reject:
    """Even a bug that one input brings out must not cost the rest of an archive.

    A fault of the model, its server or the machine is not the input's. It fails the step, so that
    the runner tries again.
    """
    if isinstance(error, MemoryError | ModelError):
        raise error
    reason = str(error) if isinstance(error, InputError) else f"storyseam failed on it: {error!r}"
    return Reject.of(source, line, reason.removeprefix(f"{source}: "))


def name_for_workers(name: str) -> str:
    """Workers ask a registry themselves, and may see folders that this machine does not."""
    if registry.is_registered_name(name):
        return registry.pinned(name)
    return os.path.normpath(name) if name.startswith("/") else models.locate(name)
