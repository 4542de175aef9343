"""Find story boundaries and speaker changes in transcripts, from the text alone.

::

    result = storyseam.load().segment(storyseam.read("show.vtt"))
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from storyseam.errors import InputError, ModelError, ServerError, StoryseamError
from storyseam.result import Result, Story, Turn
from storyseam.transcript import Sentence, Transcript

if TYPE_CHECKING:
    from storyseam.api import connect, load, read, read_all
    from storyseam.segmenter import Segmenter

__all__ = [
    "InputError",
    "ModelError",
    "Result",
    "Segmenter",
    "Sentence",
    "ServerError",
    "Story",
    "StoryseamError",
    "Transcript",
    "Turn",
    "connect",
    "load",
    "read",
    "read_all",
]

# These libraries report home unless they are told not to before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")


def __getattr__(name: str) -> Any:
    """The rest is imported on first use, so that ``--help`` and shell completion are instant."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("storyseam.api"), name)
