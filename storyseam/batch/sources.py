"""The files that a batch's patterns name."""

import os
from collections.abc import Sequence

from storyseam import storage
from storyseam.batch.folder import Folder
from storyseam.errors import InputError


def find_sources(patterns: Sequence[str], folder: Folder) -> dict[str, int]:
    """Each file's size. A file that has several names counts once, under the first."""
    real_folder = Folder(_real(folder.path))
    sources: dict[str, tuple[str, int]] = {}
    for pattern in patterns:
        try:
            found = storage.match(pattern)
        except OSError as error:
            raise InputError(f"{pattern}: cannot be listed ({error}).") from None
        inputs = [(real, path) for path in found if not real_folder.owns(real := _real(path))]
        if not inputs:
            what = "only the output matches" if found else "no file matches"
            raise InputError(f"{pattern}: {what}. Give files, a folder, or 'archive/**/*.vtt'.")
        for real, path in inputs:
            sources.setdefault(real, (storage.absolute(path), found[path]))
    return dict(sorted(sources.values()))


def _real(path: str) -> str:
    return path if storage.is_url(path) else os.path.realpath(path)
