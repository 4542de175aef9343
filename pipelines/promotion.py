"""Undo a push, in the serving folder and in MLflow."""

from storyseam.components.packaging.releases import Releases
from storyseam.pipelines.runner import working_in
from storyseam.pipelines.tracking import Tracker


def roll_back(releases: Releases) -> tuple[int, int]:
    """Returns the withdrawn version, and the one that is served in its place."""
    with working_in(releases.root):
        withdrawn, served = releases.roll_back()
        if lineage := releases.lineage(served):
            tracker = Tracker(releases.root, lineage["config"]["experiment"])
            tracker.serve(lineage["registered_model"], lineage["export"])
    return withdrawn, served
