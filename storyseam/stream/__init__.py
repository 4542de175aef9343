"""The job, live: captions in, final events out. docs/live.md describes it."""

from storyseam.stream.stream import Stream

__all__ = ["Stream"]
