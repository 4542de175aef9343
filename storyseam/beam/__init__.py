"""Transforms for a Beam job of your own. docs/beam.md describes them."""

import logging

# Beam warns the root logger that it lacks BigQuery, and that it cannot measure a model's memory.
_NOISE = ("apitools not found", "Resource module is not available")
logging.getLogger().addFilter(lambda record: not any(n in str(record.msg) for n in _NOISE))
