"""Log to MLflow through a journal, so that an outage stops nothing and loses nothing."""

import os

for _name, _value in {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",  # The journal retries instead, without waiting.
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}.items():
    os.environ.setdefault(_name, _value)

from storyseam.pipelines.tracking.tracker import Tracker  # noqa: E402

__all__ = ["Tracker"]
