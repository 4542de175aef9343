"""Transforms for a Beam job of your own. docs/beam.md describes them."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from storyseam.beam.rows import Reject, ResultRow

if TYPE_CHECKING:
    from storyseam.beam.segment import Segment
    from storyseam.beam.segment_stream import SegmentStream

__all__ = ["Reject", "ResultRow", "Segment", "SegmentStream"]

# Beam warns the root logger that it lacks BigQuery, and that it cannot measure a model's memory.
_NOISE = ("apitools not found", "Resource module is not available")
logging.getLogger().addFilter(lambda record: not any(n in str(record.msg) for n in _NOISE))

_TRANSFORMS = {"Segment": "segment", "SegmentStream": "segment_stream"}


def __getattr__(name: str) -> Any:
    """Beam takes seconds to import, and a batch on one machine needs only the worker's step."""
    if name not in _TRANSFORMS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_TRANSFORMS[name]}"), name)
