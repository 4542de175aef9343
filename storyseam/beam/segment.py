"""``Segment``: whole transcripts in, a row for each result or reject out."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.io.fileio import ReadableFile
from apache_beam.io.filesystem import FileMetadata
from apache_beam.metrics import Metrics

from storyseam import formats
from storyseam.beam.inputs import inputs_of
from storyseam.beam.model import ModelChoice, WorkerModel
from storyseam.beam.rows import Reject, ResultRow, row_of
from storyseam.beam.worker import Record, Worker
from storyseam.errors import InputError
from storyseam.formats import ReadOptions
from storyseam.options import Options
from storyseam.transcript import Sentence, Transcript

_RESULTS, _REJECTS = "results", "rejects"

for _kind in (ResultRow, Reject):
    beam.coders.registry.register_coder(_kind, beam.coders.RowCoder)


class Segmented(NamedTuple):
    #: A ``PCollection`` of ``ResultRow``.
    results: Any
    #: A ``PCollection`` of ``Reject``.
    rejects: Any


class Segment(beam.PTransform):
    """Find the stories and turns of each element.

    An element is a ``Transcript``, an ``(id, text)`` pair, or a file's path or URL. ``model`` is
    what ``storyseam.load`` takes, or a ``Segmenter``; ``server`` is what ``storyseam.connect``
    takes. ``options`` are those of ``Segmenter.segment`` and ``storyseam.read``, and ``titler``
    and ``titler_model``.
    """

    def __init__(
        self, model: ModelChoice = None, server: str | None = None, **options: Any
    ) -> None:
        super().__init__()
        reading = {f.name: options.pop(f.name) for f in fields(ReadOptions) if f.name in options}
        titling = {name: options.pop(name, None) for name in ("titler", "titler_model")}
        self._step = _Step(
            WorkerModel(model, server, **titling), ReadOptions(**reading), Options(**options)
        )

    def expand(self, elements: Any) -> Any:
        if type(elements.pipeline.runner).__name__ == "DaskRunner":
            raise InputError(
                "DaskRunner gives wrong results for a transform with two outputs, as Segment has. "
                "Use another runner, or storyseam batch."
            )
        outputs = elements | beam.ParDo(self._step).with_outputs(_REJECTS, main=_RESULTS)
        return Segmented(_typed(outputs, _RESULTS, ResultRow), _typed(outputs, _REJECTS, Reject))


def _typed(outputs: Any, tag: str, kind: type) -> Any:
    return outputs[tag] | tag.title() >> beam.Map(lambda row: row).with_output_types(kind)


class _Step(beam.DoFn):
    def __init__(self, model: WorkerModel, reading: ReadOptions, options: Options) -> None:
        super().__init__()
        self._model, self._reading, self._options = model, reading, options

    def setup(self) -> None:
        self._worker = Worker(self._model.acquire(), self._reading, self._options)

    def process(self, element: Any) -> Iterator[Any]:
        for made in self._records(element):
            if isinstance(made, Reject):
                Metrics.counter("storyseam", _REJECTS).inc()
                yield beam.pvalue.TaggedOutput(_REJECTS, made)
            else:
                Metrics.counter("storyseam", _RESULTS).inc()
                yield row_of(ResultRow, made)

    def _records(self, element: Any) -> Iterator[Record | Reject]:
        worker = self._worker
        match element:
            case Transcript():
                yield from worker.of(element.id, None, lambda: [element])
            case (name, text):
                yield from worker.of(str(name), None, lambda: self._read(str(name), text))
            case ReadableFile():
                yield from self._records(element.metadata.path)
            case FileMetadata():
                yield from self._records(element.path)
            case str() | os.PathLike():
                for item in inputs_of(os.fspath(element)):
                    yield from [item] if isinstance(item, Reject) else worker.of_input(item)
            case _:
                raise InputError(
                    f"Segment cannot take a {type(element).__name__}. Give it transcripts, "
                    "(id, text) pairs or paths."
                )

    def _read(self, name: str, text: Any) -> list[Transcript]:
        if isinstance(text, Transcript):
            found = [text]
        elif isinstance(text, str) and self._reading == ReadOptions():
            found = [formats.parse_string(text)]
        elif isinstance(text, str | bytes):
            data = text.encode() if isinstance(text, str) else text
            found = formats.parse(data, name, self._reading)
        elif isinstance(text, Sequence) and all(isinstance(each, str) for each in text):
            found = [Transcript(name, tuple(map(Sentence, text)))]
        else:
            raise InputError(f"its text is {'missing' if text is None else 'not a string'}.")
        # The records of a corpus keep their own ids.
        return [replace(found[0], id=name)] if len(found) == 1 else found
