"""Each finished run's report, ``<root>/runs/<run>.json``."""

from collections.abc import Iterator
from typing import Any

from storyseam import storage
from storyseam.components.packaging.releases import Releases
from storyseam.scorer import Task

REPORT_FORMAT_VERSION = 1

Report = dict[str, Any]


def save_report(root: str, report: Report) -> str:
    path = f"{root}/runs/{report['run']}.json"
    storage.write_json(path, {"format_version": REPORT_FORMAT_VERSION} | report)
    return path


def reports_of(root: str, task: Task) -> Iterator[Report]:
    """The newest first."""
    folder = f"{root}/runs"
    names = storage.children(folder) if storage.exists(folder) else []
    for name in sorted(names, reverse=True):
        if name[0].isdigit() and name.endswith(".json"):
            report = storage.read_json(f"{folder}/{name}")
            if report["config"]["task"] == task:
                yield report


def candidate_name(report: Report) -> str:
    """For ``models promote``. If MLflow was down, the export got no number, so its run names it."""
    number = report["registered_version"]
    return f"models:/{report['registered_model']}/{number}" if number else report["run"]


def awaiting_approval(releases: Releases) -> list[tuple[str, Report]]:
    """The candidates that passed the gate and have never been pushed, the oldest first."""
    versions = (*releases.versions(), *releases.withdrawn())
    seen, waiting = {releases.lineage(version).get("export") for version in versions}, []
    for report in reports_of(releases.root, releases.task):
        if report["export"] not in seen and report.get("gate") == "waiting":
            waiting.append((candidate_name(report), report))
        seen.add(report["export"])
    return waiting[::-1]
