"""Bring an output folder up to date with its inputs, model and options."""

import hashlib
import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from operator import attrgetter
from typing import Literal

from storyseam import storage
from storyseam.batch import plan
from storyseam.batch.folder import Folder, Receipt
from storyseam.batch.jobs import Runner, Work, run_job
from storyseam.batch.local_runner import LocalRunner
from storyseam.batch.losses import Losses
from storyseam.batch.packing import pack
from storyseam.batch.pieces import Piece
from storyseam.batch.plan import Parts, Plan
from storyseam.batch.settings import Model, Settings
from storyseam.batch.sources import find_sources
from storyseam.batch.steps import PartOrder, Survey, WritePart
from storyseam.batch.tables import TABLES
from storyseam.errors import InputError, StoryseamError
from storyseam.formats import ReadOptions
from storyseam.options import Options
from storyseam.titles.describer import TitlerChoice
from storyseam.writers.wording import counted

#: ``prune`` is ``mirror`` with no limit on what is deleted.
Mode = Literal["mirror", "prune", "append"]


@dataclass(frozen=True)
class Request:
    patterns: Sequence[str]
    output: str
    model: str
    titler: TitlerChoice
    format: str
    tables: Collection[str]
    mode: Mode
    reading: ReadOptions
    options: Options
    #: Without any, the work is done on this machine, in at most ``processes``.
    beam_flags: Sequence[str]
    processes: int | None


@dataclass(frozen=True)
class Summary:
    files: int
    #: Transcripts, and whatever could not be read as one.
    inputs: int
    results: int
    rejects: int
    #: The inputs that an earlier run had finished.
    skipped: int
    #: The results that this run removed with none in their place.
    deleted: int
    tables: list[str]


def run_batch(request: Request, tell: Callable[[str], None]) -> Summary:
    """``tell`` hears of each deletion, and of what fell short."""
    runner = _runner_for(request)
    folder = Folder(storage.absolute(request.output))
    try:
        sources = find_sources(request.patterns, folder)
        model = Model.find(request.model, request.titler)
        with folder.claimed(), warnings.catch_warnings():
            return _Batch(request, folder, model, runner, tell).update(sources)
    except OSError as error:
        raise StoryseamError(
            f"{request.output}: the batch stopped ({error}). "
            "Mend that and run again: it will resume."
        ) from error


def _runner_for(request: Request) -> Runner:
    if request.beam_flags:
        from storyseam.batch.beam_runner import BeamRunner

        return BeamRunner(request.beam_flags)
    # Other models use every core themselves, and their threads would be lost in a fork. A titler's
    # limit on requests holds for one process.
    forks = request.model == "fast" and not callable(request.titler)
    return LocalRunner(request.processes if forks else 1)


class _Batch:
    def __init__(
        self,
        request: Request,
        folder: Folder,
        model: Model,
        runner: Runner,
        tell: Callable[[str], None],
    ) -> None:
        self._mode, self._runner, self._tell = request.mode, runner, tell
        self._folder, self._model = folder, model
        self._settings = Settings.of(model, request.format, request.reading, request.options)
        # A table that fell behind would mislead, so one that is there is kept up.
        self._tables = [name for name in TABLES if name in request.tables or folder.parts_in(name)]

    def update(self, sources: Mapping[str, int]) -> Summary:
        folder, settings = self._folder, self._settings
        published = self._parts_in(folder)
        self._check_request(published, sources)
        surveyed = self._survey(sources)
        if self._mode == "append":
            todo = plan.append(surveyed, published, settings)
        else:
            todo = plan.mirror(surveyed, published, folder.staging.finished_parts(), settings)
        losses = Losses(folder, published, surveyed)
        if self._mode == "mirror":
            losses.check(losses.certain())

        parts = self._write_parts(todo, published)
        lost = losses.given(parts)
        if self._mode != "prune":
            losses.check(lost)

        for report in losses.reports(lost):
            self._tell(report)
        self._withdraw_summary()
        # A killed batch's workers may have gone on for a while, and left parts of their own.
        folder.keep_only(parts.keys() - folder.staging.all_parts().keys())
        folder.publish(parts)
        return self._sum_up(len(sources), parts, todo.kept, sum(lost.values()))

    def _parts_in(self, folder: Folder) -> Parts:
        """Results that were taken away, as to a warehouse, are not appended again."""
        return folder.all_parts() if self._mode == "append" else folder.finished_parts()

    def _check_request(self, published: Parts, sources: Mapping[str, int]) -> None:
        path = self._folder.path
        if self._mode == "append":
            for form in {r.settings.format for r in published.values()} - {self._settings.format}:
                raise InputError(f"{path} holds {form} files. To append, add --format {form}.")
        elif self._mode == "mirror":
            # The folder mirrors its inputs, so a narrower pattern would delete good results.
            done = {piece.source for receipt in published.values() for piece in receipt.pieces}
            for source in filter(storage.exists, sorted(done - sources.keys())):
                raise InputError(
                    f"{path} holds the results of {source}, which is not among the inputs. Add "
                    "the earlier inputs (their work is skipped), keep their results with "
                    "--append, or delete them with --prune."
                )

    def _survey(self, sources: Mapping[str, int]) -> list[Piece]:
        """Dates and sizes can stay the same when a file changes, so every byte is read."""
        work = {
            f"survey-{index}": Work(paths, sum(sources[path] for path in paths))
            for index, paths in enumerate(pack(sources, sources.__getitem__))
        }
        surveys = run_job("Reading", work, Survey(), self._folder, self._runner)
        return [Piece.from_json(piece) for survey in surveys for piece in survey]

    def _write_parts(self, todo: Plan, published: Parts) -> Parts:
        """All that the folder is to hold. Parts that replace others wait in the staging folder."""
        folder = self._folder
        staged = todo.kept.keys() - published.keys()
        staging = bool(staged or published.keys() - todo.kept.keys())
        folder.staging.keep_only(staged)
        if not staging:
            self._withdraw_summary()
        folder.keep_only(published)

        kept_bytes = sum(piece.size for receipt in todo.kept.values() for piece in receipt.pieces)
        orders = self._missing_tables(todo.kept, staged)
        for pieces in pack(todo.pieces, attrgetter("size"), kept_bytes):
            ids = (input_id for piece in pieces for input_id in piece.ids)
            origins = {each: todo.origins[each] for each in ids if each in todo.origins}
            orders[self._name(pieces)] = PartOrder(pieces, origins, self._tables, staging)
        work = {
            name: Work(asdict(order), sum(piece.size for piece in order.pieces))
            for name, order in orders.items()
        }
        now = datetime.now(UTC).replace(microsecond=0)
        step = WritePart(self._model, self._settings, folder, now)
        answers = run_job("Segmenting", work, step, folder, self._runner)
        self._warn(sum(map(Counter, answers), Counter()))
        return self._finished([*todo.kept, *orders])

    def _warn(self, counts: Counter[str]) -> None:
        if counts["untitled"]:
            self._tell(
                f"Warning: {counted(counts['untitled'], 'story', 'stories')} got no usable title "
                "from the titler, and kept the built-in one. Each result's warnings say why."
            )
        if counts["language"]:
            self._tell(
                f"Warning: the language of {counted(counts['language'], 'result', 'results')} is "
                "in doubt, or one that the model does not fully cover. Their warnings say more."
            )

    def _missing_tables(self, kept: Parts, staged: Collection[str]) -> dict[str, PartOrder]:
        folders = (self._folder, self._folder.staging)
        has = {
            table: {part for folder in folders for part in folder.parts_in(table)}
            for table in ("results", *self._tables)
        }
        return {
            part: PartOrder([], {}, missing, part in staged)
            for part in kept
            if part in has["results"] and (missing := [t for t in has if part not in has[t]])
        }

    def _name(self, part: list[Piece]) -> str:
        return f"part-{hashlib.sha256(repr((self._settings, part)).encode()).hexdigest()[:24]}"

    def _finished(self, names: Sequence[str]) -> Parts:
        found = {**self._parts_in(self._folder), **self._folder.staging.finished_parts()}
        for name in names:
            if name not in found:
                raise StoryseamError(
                    f"{self._folder.results}: files changed under the batch. Run again."
                )
            if changed := found[name].changed:
                raise StoryseamError(
                    f"{changed[0]} changed or became unreadable during the batch. "
                    "Run again: other work is skipped."
                )
        return {name: found[name] for name in names}

    def _withdraw_summary(self) -> None:
        storage.remove(self._folder.summary)
        storage.remove(self._folder.rejects)

    def _sum_up(self, files: int, parts: Parts, kept: Parts, deleted: int) -> Summary:
        folder = self._folder
        with folder.creating(folder.rejects) as merged:
            for name, receipt in sorted(parts.items(), key=lambda item: _place(item[1])):
                if receipt.rejects:
                    with (
                        suppress(FileNotFoundError),
                        storage.open_file(folder.rejects_of(name)) as file,
                    ):
                        shutil.copyfileobj(file, merged)
        results = sum(receipt.results for receipt in parts.values())
        rejects = sum(receipt.rejects for receipt in parts.values())
        skipped = sum(
            r.results + r.rejects if name in kept else r.carried for name, r in parts.items()
        )
        summary = Summary(
            files, results + rejects, results, rejects, skipped, deleted, self._tables
        )
        settings = {"model": self._model.name} | asdict(self._settings)
        folder.write_json(folder.summary, settings | asdict(summary))
        return summary


def _place(receipt: Receipt) -> tuple[str, int]:
    return receipt.pieces[0].source, receipt.pieces[0].offset
