"""Log to MLflow."""

from storyseam.pipelines.tracking.tracker import Tracker

__all__ = ["Tracker"]
