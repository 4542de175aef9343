"""Find the model that ``models promote`` names: one of the root's versions, or of the registry's.

Their numbers may differ, since a candidate that is not pushed has one in the registry only.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from storyseam import storage
from storyseam.components.artifacts import Export
from storyseam.components.packaging.releases import Releases
from storyseam.errors import InputError
from storyseam.pipelines.reports import Report, reports_of
from storyseam.pipelines.tracking import Tracker
from storyseam.pipelines.tracking.delivery import EXPORT_TAG, RUN_TAG, registered_version
from storyseam.scorer import TASKS, Task
from storyseam.serving import registry
from storyseam.serving.protocol.versions import version_number

#: What a report says of its own run's push, which a promotion overrules.
_VERDICT = ("gate", "version", "outcome")


@dataclass(frozen=True)
class Candidate:
    #: ``stories/2``, ``models:/fast-stories/3`` or a run's name.
    name: str
    task: Task
    #: Empty for a version that was copied in.
    lineage: Report
    #: Writes the SavedModel into a new folder.
    copy_to: Callable[[str], None]


def find_candidate(root: str, name: str, task: Task | None, tracker: Tracker) -> Candidate:
    tasks = [task] if task else list(TASKS)
    prefix, _, last = name.rpartition("/")
    number = version_number(last)
    if registry.is_registered_name(name):
        found = [_registered(root, tracker, registry.find_version(tracker.client(), name))]
        found = [candidate for candidate in found if candidate.task in tasks]
    elif number is None or prefix not in ("", *TASKS):
        reports = (report for each in tasks for report in reports_of(root, each))
        found = [_of_run(root, tracker, report) for report in reports if report["run"] == name]
    elif prefix:
        found = [*_in_root(root, [each for each in tasks if each == prefix], number)]
    else:
        found = _numbered(root, tasks, number, tracker)
    if not found:
        raise InputError(
            f"{root}: there is no version {name}{f' for {task}' if task else ''}. Give a number, "
            "a name that `storyseam models list` shows, or models:/<name>/<number>."
        )
    if len(found) > 1:
        names = " or ".join(candidate.name for candidate in found)
        raise InputError(f"{root}: version {name} may be {names}, which differ. Give one in full.")
    return found[0]


def _numbered(root: str, tasks: list[Task], number: int, tracker: Tracker) -> list[Candidate]:
    """The different models that have this number. The served one is meant only if no other is."""
    own = list(_in_root(root, tasks, number))
    exports = {candidate.lineage.get("export") for candidate in own}
    models = {report["registered_model"] for task in tasks for report in reports_of(root, task)}
    versions = (registry.version_or_none(tracker.client(), name, number) for name in sorted(models))
    registered = [
        _registered(root, tracker, version)
        for version in versions
        if version and version.tags.get(EXPORT_TAG) not in exports
    ]
    unserved = [each for each in own if Releases(root, each.task).served() != number]
    return unserved + registered or own


def _in_root(root: str, tasks: list[Task], number: int) -> Iterator[Candidate]:
    for task in tasks:
        releases = Releases(root, task)
        if number in (*releases.versions(), *releases.withdrawn()):
            copy_to = partial(storage.copy_tree, releases.folder(number))
            yield Candidate(f"{task}/{number}", task, releases.lineage(number), copy_to)


def _of_run(root: str, tracker: Tracker, report: Report) -> Candidate:
    """From the root if it is still there, so that MLflow need not be up."""
    run, task, export = report["run"], report["config"]["task"], report["export"]
    saved_model = Export(f"{root}/artifacts/export/{export}").saved_model(task)
    if storage.exists(saved_model):
        return Candidate(run, task, _lineage(report), partial(storage.copy_tree, saved_model))
    with registry.explaining(run):
        version = registered_version(tracker.client(), report["registered_model"], export)
    if not version:
        raise InputError(f"{root}: the model of run {run} is neither here nor in MLflow.")
    return _registered(root, tracker, version)


def _registered(root: str, tracker: Tracker, version: Any) -> Candidate:
    client, name = tracker.client(), registry.name_of(version)
    export = version.tags.get(EXPORT_TAG)
    reports = (report for task in TASKS for report in reports_of(root, task))
    report = next((report for report in reports if report["export"] == export), None)
    if report is None:  # Another root trained it.
        with registry.explaining(name), TemporaryDirectory() as folder:
            if not export:
                raise InputError(f"{name}: no storyseam run registered this version.")
            run = client.get_run(version.run_id).data.tags[RUN_TAG]
            path = client.download_artifacts(version.run_id, f"{run}.json", folder)
            report = json.loads(Path(path).read_bytes())
    copy_to = partial(registry.download_saved_model, client, version)
    return Candidate(name, report["config"]["task"], _lineage(report), copy_to)


def _lineage(report: Report) -> Report:
    return {key: value for key, value in report.items() if key not in _VERDICT}
