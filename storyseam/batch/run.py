"""Bring an output folder up to date with its inputs, model and options."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from operator import attrgetter
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import RunInference
from apache_beam.options.pipeline_options import PipelineOptions

from storyseam import storage
from storyseam.batch.folder import Folder, Receipt
from storyseam.batch.jobs import Work, batch_options, run_job
from storyseam.batch.packing import pack
from storyseam.batch.pieces import Piece
from storyseam.batch.settings import Model, Settings
from storyseam.batch.steps import SegmentParts, survey_task
from storyseam.errors import InputError, StoryseamError
from storyseam.formats import ReadOptions


@dataclass(frozen=True)
class Summary:
    files: int
    #: Transcripts, and whatever could not be read as one.
    inputs: int
    results: int
    rejects: int
    #: The inputs that an earlier run had finished.
    skipped: int


def run_batch(
    patterns: Sequence[str],
    output: str,
    model_name: str,
    format_name: str,
    reading: ReadOptions,
    segment_options: dict[str, Any],
    beam_flags: Sequence[str],
) -> Summary:
    options = batch_options(beam_flags)
    FileSystems.set_options(options)
    folder = Folder(storage.absolute(output))
    try:
        sources = _find_sources(patterns, folder)
        model = Model.find(model_name)
        with folder.claimed():
            settings = Settings(
                model.digest, format_name, options=segment_options, **asdict(reading)
            )
            return _Batch(folder, model, settings, options, beam_flags).update(sources)
    except OSError as error:
        raise StoryseamError(
            f"{output}: the batch stopped ({error}). Mend that and run again: it will resume."
        ) from error


def _find_sources(patterns: Sequence[str], folder: Folder) -> dict[str, int]:
    """Each file's size. A file that has several names counts once, under the first."""
    real_folder = Folder(_real(folder.path))
    sources: dict[str, tuple[str, int]] = {}
    for pattern in patterns:
        found = storage.match(storage.absolute(pattern) if storage.is_url(pattern) else pattern)
        inputs = [
            (real, path) for path in sorted(found) if not real_folder.owns(real := _real(path))
        ]
        if not inputs:
            what = "only the output matches" if found else "no file matches"
            raise InputError(f"{pattern}: {what}. Give files, a folder, or 'archive/**/*.vtt'.")
        for real, path in inputs:
            name = path if storage.is_url(path) else storage.absolute(path)
            sources.setdefault(real, (name, found[path]))
    return dict(sorted(sources.values()))


def _real(path: str) -> str:
    return path if storage.is_url(path) else os.path.realpath(path)


@dataclass(frozen=True)
class _Batch:
    folder: Folder
    model: Model
    settings: Settings
    options: PipelineOptions
    flags: Sequence[str]

    def update(self, sources: Mapping[str, int]) -> Summary:
        folder = self.folder
        earlier = folder.finished_parts()
        self._check_nothing_is_left_out(earlier, sources)
        waiting = dict.fromkeys(self._survey(sources))
        kept = {}
        for name, receipt in earlier.items():
            current = receipt.settings == self.settings and not receipt.changed
            if current and all(piece in waiting for piece in receipt.pieces):
                kept[name] = receipt
                for piece in receipt.pieces:
                    del waiting[piece]

        storage.remove(folder.summary)
        storage.remove(folder.rejects)
        folder.keep_only(kept)
        kept_bytes = sum(piece.size for receipt in kept.values() for piece in receipt.pieces)
        work = {
            self._name(part): Work([*map(asdict, part)], sum(piece.size for piece in part))
            for part in pack(waiting, attrgetter("size"), kept_bytes)
        }
        if work:
            step = RunInference(SegmentParts(self.model, self.settings, folder, self.flags))
            run_job("Segmenting", work, step, folder.receipts, folder, self.options)
        return self._sum_up(len(sources), kept, [*kept, *work])

    def _check_nothing_is_left_out(
        self, earlier: Mapping[str, Receipt], sources: Mapping[str, int]
    ) -> None:
        """The folder mirrors its inputs, so a narrower pattern would delete good results."""
        done = {piece.source for receipt in earlier.values() for piece in receipt.pieces}
        if source := next(filter(storage.exists, sorted(done - sources.keys())), None):
            raise InputError(
                f"{self.folder.path} holds the results of {source}, which is not among the inputs. "
                "Add the earlier inputs (their work is skipped), or choose another -o."
            )

    def _survey(self, sources: Mapping[str, int]) -> list[Piece]:
        """Dates and sizes can stay the same when a file changes, so every byte is read."""
        folder = self.folder
        work = {
            f"survey-{index}": Work(paths, sum(sources[path] for path in paths))
            for index, paths in enumerate(pack(sources, sources.__getitem__))
        }
        step = beam.Map(survey_task, folder, self.flags)
        run_job("Reading", work, step, folder.work, folder, self.options)
        surveys = map(json.loads, storage.read_all([f"{folder.work}/{name}.json" for name in work]))
        return [Piece(**piece) for survey in surveys for piece in survey["pieces"]]

    def _name(self, part: list[Piece]) -> str:
        return f"part-{hashlib.sha256(repr((self.settings, part)).encode()).hexdigest()[:24]}"

    def _sum_up(self, files: int, kept: Mapping[str, Receipt], parts: list[str]) -> Summary:
        folder = self.folder
        finished = folder.finished_parts()
        receipts = {name: finished[name] for name in parts if name in finished}
        if len(receipts) < len(parts):
            raise StoryseamError(f"{folder.results}: files changed under the batch. Run again.")
        folder.keep_only(receipts)  # A killed batch's workers may have gone on for a while.
        for receipt in receipts.values():
            if receipt.changed:
                raise StoryseamError(
                    f"{receipt.changed[0]} changed or became unreadable during the batch. "
                    "Run again: other work is skipped."
                )
        with folder.creating(folder.rejects) as merged:
            for name, receipt in sorted(receipts.items(), key=lambda item: _place(item[1])):
                if receipt.rejects:
                    with storage.open_file(folder.rejects_of(name)) as file:
                        shutil.copyfileobj(file, merged)
        results = sum(receipt.results for receipt in receipts.values())
        rejects = sum(receipt.rejects for receipt in receipts.values())
        skipped = sum(receipt.results + receipt.rejects for receipt in kept.values())
        summary = Summary(files, results + rejects, results, rejects, skipped)
        settings = {"model": self.model.name} | asdict(self.settings)
        folder.write_json(folder.summary, settings | asdict(summary))
        return summary


def _place(receipt: Receipt) -> tuple[str, int]:
    return receipt.pieces[0].source, receipt.pieces[0].offset
