"""What workers do. A runner may repeat any task: it then writes the same files again, or none."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, groupby
from typing import Any

from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import ModelHandler
from apache_beam.options.pipeline_options import PipelineOptions

from storyseam import storage
from storyseam.batch import pieces
from storyseam.batch.folder import BATCH_FORMAT_VERSION, Folder, Receipt
from storyseam.batch.pieces import Found, Piece, Reject
from storyseam.batch.result_files import RESULT_FORMATS, json_line
from storyseam.batch.settings import Model, Settings, load
from storyseam.errors import ModelError, StoryseamError
from storyseam.segmenter import Segmenter


@dataclass(frozen=True)
class Task:
    """Where its items lie. They stay out of the job's graph, whose size runners limit."""

    name: str
    path: str
    offset: int

    def items(self) -> list[Any]:
        try:
            with storage.open_file(self.path) as file:
                file.seek(self.offset)
                return json.loads(file.readline())
        except FileNotFoundError:
            raise StoryseamError(
                f"A worker cannot find {self.path}. Give paths or URLs that all workers share."
            ) from None


def survey_task(task: Task, folder: Folder, flags: Sequence[str]) -> str:
    _configure_file_systems(flags)
    found = [asdict(piece) for source in task.items() for piece in pieces.survey(source)]
    folder.write_json(f"{folder.work}/{task.name}.json", {"pieces": found})
    return task.name


class SegmentParts(ModelHandler):
    """An example is a whole part, and its prediction is the part's name.

    DaskRunner holds a step's whole output in memory, and is wrong with two sinks. So results and
    rejects go straight to their files, and never become elements.
    """

    def __init__(
        self, model: Model, settings: Settings, folder: Folder, flags: Sequence[str]
    ) -> None:
        super().__init__()
        self._model, self._settings, self._folder, self._flags = model, settings, folder, flags

    def load_model(self) -> Segmenter:
        _configure_file_systems(self._flags)
        return load(self._model)

    def batch_elements_kwargs(self) -> dict[str, int]:
        return {"min_batch_size": 1, "max_batch_size": 1}

    def run_inference(
        self, batch: Sequence[Task], model: Segmenter, inference_args: object = None
    ) -> Iterator[str]:
        for task in batch:
            if not storage.exists(self._folder.receipt_of(task.name)):
                self._write_part(task.name, [Piece(**item) for item in task.items()], model)
            yield task.name

    def _write_part(self, name: str, part: list[Piece], segmenter: Segmenter) -> None:
        folder, settings = self._folder, self._settings
        form = RESULT_FORMATS[settings.format]
        rejects: list[Reject] = []
        changed: set[str] = set()
        results = results_bytes = 0

        def encoded_results() -> Iterator[Any]:
            nonlocal results
            for _, of_a_file in groupby(part, lambda piece: piece.source):
                for item in pieces.read(list(of_a_file), settings.reading, changed):
                    if isinstance(item, Reject):
                        rejects.append(item)
                        continue
                    try:
                        encoded = form.encode(_record(item, segmenter, settings.options))
                    except ModelError:
                        raise
                    except Exception as error:
                        rejects.append(Reject(item.source, item.line, pieces.reason_for(error)))
                    else:
                        results += 1
                        yield encoded

        stream = encoded_results()
        # Some readers fail on a file with no records.
        if (first := next(stream, None)) is not None:
            with folder.creating(folder.results_of(name, settings)) as file:
                form.write(file, chain([first], stream))
                results_bytes = file.tell()
        if rejects:
            with folder.creating(folder.rejects_of(name)) as file:
                for reject in rejects:
                    fields = asdict(reject) | {"source": _unicode(reject.source)}
                    file.write(json_line({"format_version": BATCH_FORMAT_VERSION} | fields))
        receipt = Receipt(settings, part, results, len(rejects), results_bytes, sorted(changed))
        folder.write_receipt(name, receipt)


def _record(found: Found, segmenter: Segmenter, options: dict[str, Any]) -> dict[str, Any]:
    result = segmenter.segment(found.transcript, **options)
    return result.to_dict() | {
        "id": _unicode(result.id),
        "source": _unicode(found.source),
        "warnings": list(found.transcript.warnings),
    }


def _unicode(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which Parquet cannot store."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _configure_file_systems(flags: Sequence[str]) -> None:
    """DaskRunner does not pass its workers such options as --s3_endpoint_url."""
    FileSystems.set_options(PipelineOptions(list(flags)))
