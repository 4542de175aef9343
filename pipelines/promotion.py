"""Change what is served, in the serving folder and in MLflow: push, promote and roll back."""

import shlex
import sys
from tempfile import TemporaryDirectory

from storyseam.components import gate
from storyseam.components.packaging.releases import Releases
from storyseam.pipelines.candidates import find_candidate
from storyseam.pipelines.config import Config
from storyseam.pipelines.experiment import Experiment
from storyseam.pipelines.reports import Report, candidate_name
from storyseam.pipelines.runner import working_in
from storyseam.pipelines.tracking import Tracker
from storyseam.scorer import Task


def release(
    config: Config, run: Experiment, saved_model: str, report: Report, objections: list[str]
) -> Report:
    """Push a run's export, unless the gate objects or a person is to decide.

    Returns the rest of the report: the ``gate``'s verdict, the ``version`` and the ``outcome``.
    """
    releases, export = Releases(config.root, config.task), report["export"]
    version, verdict, reasons = None, "passed", "; ".join(objections)
    if objections:
        verdict, outcome = "refused", f"Not pushed: {reasons}."
    elif config.gate.approve == "manual" and not releases.serves(export):
        command = shlex.join(
            ["storyseam", "models", "promote", config.root, candidate_name(report)]
        )
        verdict, outcome = "waiting", f"It passed the gate, and waits for approval: {command}"
    else:
        version, outcome = _push(releases, run.tracker, saved_model, report)
    tags = {"gate": f"refused: {reasons}" if objections else verdict}
    run.tag(outcome=outcome, **tags)
    run.tracker.version_tags(config.registered_model, export, tags)
    return {"gate": verdict, "version": version, "outcome": outcome}


def promote(root: str, name: str, task: Task | None) -> tuple[int | None, str]:
    """Serve a registered or earlier version, whatever its scores, if it passes the serving check.

    Returns its new number, or None if it does not pass; and the outcome in words.
    """
    with working_in(root), TemporaryDirectory() as folder:
        tracker = Tracker(root)
        candidate = find_candidate(root, name, task, tracker)
        saved_model = f"{folder}/{candidate.task}/1"
        candidate.copy_to(saved_model)
        print(f"gate: checking {candidate.name}", file=sys.stderr)
        if faults := list(gate.serving_faults(folder, candidate.task)):
            return None, f"Not pushed: {'; '.join(faults)}."
        lineage = candidate.lineage and candidate.lineage | {"promoted_from": candidate.name}
        pushed = _push(Releases(root, candidate.task), tracker, saved_model, lineage)
        if lineage:
            tags = {"gate": "promoted"}
            tracker.version_tags(lineage["registered_model"], lineage["export"], tags)
        return pushed


def roll_back(releases: Releases) -> tuple[int, int]:
    """Returns the withdrawn version, and the one that is served in its place."""
    with working_in(releases.root):
        tracker = Tracker(releases.root)
        withdrawn, served = releases.roll_back()
        before, now = releases.lineage(withdrawn), releases.lineage(served)
        if now:
            tracker.serve(now["registered_model"], now["export"])
        if before:
            model = before["registered_model"]
            if model != now.get("registered_model"):
                tracker.stop_serving(model)
            tracker.version_tags(model, before["export"], {"gate": "rolled back"})
    return withdrawn, served


def _push(
    releases: Releases, tracker: Tracker, saved_model: str, lineage: Report
) -> tuple[int, str]:
    if releases.serves(lineage.get("export")):
        version = releases.versions()[-1]
        outcome = f"Version {version} is this model already"
    else:
        version = releases.push(saved_model, lineage)
        outcome = f"Pushed version {version}"
    if lineage:
        tracker.serve(lineage["registered_model"], lineage["export"])
    return version, f"{outcome}: {releases.folder(version)}"
