"""Transforms for a Beam job of your own. docs/beam.md describes them."""

import logging

# Beam warns the root logger that it lacks BigQuery, and that it cannot measure a model's memory.
_NOISE = ("apitools not found", "Resource module is not available")
logging.getLogger().addFilter(lambda record: not any(n in str(record.msg) for n in _NOISE))

from storyseam.beam.rows import Reject, ResultRow  # noqa: E402 (Beam warns as it is imported)
from storyseam.beam.segment import Segment  # noqa: E402
from storyseam.beam.segment_stream import SegmentStream  # noqa: E402

__all__ = ["Reject", "ResultRow", "Segment", "SegmentStream"]
