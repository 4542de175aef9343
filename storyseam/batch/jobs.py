"""Do a step for each of some assignments, here or on Beam, and show the progress."""

import json
import secrets
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from tqdm import tqdm

from storyseam import storage
from storyseam.batch.folder import Folder
from storyseam.batch.record_files import json_line
from storyseam.errors import StoryseamError

_LOCAL_POLL_SECONDS, _URL_POLL_SECONDS = 0.5, 15
_ASSIGNMENTS, _ANSWERS = "assignments.jsonl", "answers"


@dataclass(frozen=True)
class Work:
    #: Any JSON.
    details: Any
    input_bytes: int


class Step(Protocol):
    def prepare(self) -> Any:
        """Once in a process, before its first call."""

    def __call__(self, name: str, details: Any, /) -> Any:
        """Its answer, as JSON."""


@dataclass(frozen=True)
class Assignment:
    """One element of a job. Its details stay out of the job's graph, whose size runners limit."""

    name: str
    #: The job's own folder.
    folder: str
    offset: int

    def carry_out(self, step: Step) -> str:
        try:
            with storage.open_file(f"{self.folder}/{_ASSIGNMENTS}") as file:
                file.seek(self.offset)
                details = json.loads(file.readline())
        except FileNotFoundError:
            raise StoryseamError(
                f"A worker cannot find {self.folder}. Give paths or URLs that all workers share."
            ) from None
        answer = step(self.name, details)
        storage.write_bytes(f"{self.folder}/{_ANSWERS}/{self.name}", json_line(answer))
        return self.name


class Runner(Protocol):
    def run(
        self, step: Step, assignments: Sequence[Assignment], progress: AbstractContextManager[None]
    ) -> None:
        """Carry out each at least once, inside ``progress``."""


def run_job(
    title: str, work: Mapping[str, Work], step: Step, folder: Folder, runner: Runner
) -> Iterator[Any]:
    """The step's answer for each name in ``work``."""
    if not work:
        return iter(())
    own = f"{folder.work}/job-{secrets.token_hex(8)}"
    assignments = []
    with storage.creating(f"{own}/{_ASSIGNMENTS}") as file:
        for name, each in work.items():
            assignments.append(Assignment(name, own, file.tell()))
            file.write(json_line(each.details))
    # With the largest first, the workers end together.
    assignments.sort(key=lambda assignment: -work[assignment.name].input_bytes)
    answers = f"{own}/{_ANSWERS}"
    runner.run(step, assignments, _progress(title, work, answers))
    # DaskRunner reports success when it loses its scheduler.
    if missing := len(work.keys() - storage.sizes_in(answers).keys()):
        raise StoryseamError(
            f"The runner stopped with {missing} of {len(work)} steps undone. Check that it is up "
            f"and that its workers share {folder.path}, and run again: the batch will resume."
        )
    return map(json.loads, storage.read_all([f"{answers}/{name}" for name in work]))


@contextmanager
def _progress(title: str, work: Mapping[str, Work], done: str) -> Iterator[None]:
    """DaskRunner has no metrics, so this watches the files appear."""
    if not sys.stderr.isatty():
        yield
        return
    total = sum(each.input_bytes for each in work.values())
    ended = threading.Event()

    def watch(bar: tqdm) -> None:
        while not ended.wait(_URL_POLL_SECONDS if storage.is_url(done) else _LOCAL_POLL_SECONDS):
            try:
                names = storage.sizes_in(done).keys() & work.keys()
            except OSError:
                continue
            bar.update(sum(work[name].input_bytes for name in names) - bar.n)

    with tqdm(desc=title, total=total, unit="B", unit_scale=True, leave=False, smoothing=0) as bar:
        watcher = threading.Thread(target=watch, args=(bar,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()
