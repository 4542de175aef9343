"""A titler's folder: ``grammar.npz`` knows English, and ``style.npz`` what makes a good title."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from storyseam import bundled, storage
from storyseam.bundled import Arrays
from storyseam.errors import ModelError
from storyseam.titles.lexicon import Lexicon

TITLER_FORMAT_VERSION = 1
BUNDLED = str(bundled.ROOT / "titles")
FILES = GRAMMAR, STYLE = "grammar.npz", "style.npz"


@dataclass(frozen=True)
class Weights:
    lexicon: Lexicon
    grammar: Arrays
    style: Arrays

    @property
    def title_case(self) -> bool:
        """Whether the titles that it learned from give each word a capital."""
        return bool(self.style["title_case"])


@lru_cache(maxsize=4)
def load(folder: str = BUNDLED, contents: str = "") -> Weights:
    """``contents`` is the folder's ``digest``, so that a new training is noticed."""
    grammar, style = (read(f"{folder}/{name}") for name in FILES)
    return Weights(Lexicon(grammar), grammar, style)


def digest(folder: str, names: Sequence[str] = FILES) -> str:
    contents = b"".join(_read_bytes(f"{folder}/{name}") for name in names)
    return hashlib.sha256(contents).hexdigest()[:16]


def read(path: str) -> dict[str, NDArray]:
    try:
        arrays = dict(np.load(io.BytesIO(_read_bytes(path))))
        version = int(arrays.pop("format_version"))
    except (ValueError, KeyError, EOFError, TypeError, BadZipFile):
        raise ModelError(f"{path}: this is no part of a titler. Train it again.") from None
    if version > TITLER_FORMAT_VERSION:
        raise ModelError(f"{path}: a newer storyseam stored this titler. Upgrade storyseam.")
    return {
        name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in arrays.items()
    }


def write(path: str, arrays: Arrays) -> None:
    """Not compressed, since unpacking would slow every cold start."""
    halved = {
        name: a.astype(np.float16) if a.dtype.kind == "f" else a for name, a in arrays.items()
    }
    with storage.creating(path) as file:
        np.savez(file, allow_pickle=False, format_version=TITLER_FORMAT_VERSION, **halved)


def _read_bytes(path: str) -> bytes:
    try:
        return storage.read_bytes(path)
    except OSError as error:
        raise ModelError(
            f"{path}: {error.strerror or error}. A titler is an http(s) URL, or the folder "
            "`titler` of a run with `task: titles`."
        ) from None
