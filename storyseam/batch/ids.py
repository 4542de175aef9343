"""Ids that are unique in a folder, and the same wherever the archive lies.

An input's *key* is a hash of its content. Its id is that key, with a number for each further input
of the same content.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable


def key_of(data: bytes, file_name: str = "") -> str:
    """A whole file's name counts, as its result is named after it."""
    digest = hashlib.sha256(file_name.encode(errors="surrogateescape") + b"\0")
    digest.update(data)
    return digest.hexdigest()[:16]


def key_in(input_id: str) -> str:
    return input_id.partition(".")[0]


def transcript_id(name: str, input_id: str, index: int) -> str:
    """``index`` counts the transcripts of one input, which is nearly always one."""
    return f"{name}-{input_id}_{index + 1}" if index else f"{name}-{input_id}"


def input_id_in(transcript: str) -> str:
    return transcript.rpartition("-")[2].partition("_")[0]


class FreeIds:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._tried: Counter[str] = Counter()

    def take(self, input_id: str) -> bool:
        free = input_id not in self._taken
        self._taken.add(input_id)
        return free

    def next_for(self, key: str) -> str:
        candidate = key
        while not self.take(candidate):
            self._tried[key] += 1
            candidate = f"{key}.{self._tried[key] + 1}"
        return candidate
