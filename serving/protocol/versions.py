"""The versions under a model's base path, as TF Serving finds them."""

import os
import re

from storyseam import storage
from storyseam.errors import ModelError
from storyseam.scorer import TASKS

GRAPH_FILE = "saved_model.pb"


def served_tasks(serving_folder: str | os.PathLike[str]) -> dict[str, str]:
    """The base path of each task that has a version in a pipeline's ``serving`` folder."""
    bases = {task: f"{os.fspath(serving_folder).rstrip('/')}/{task}" for task in TASKS}
    try:
        found: dict[str, str] = {task: base for task, base in bases.items() if versions(base)}
    except OSError as error:
        raise ModelError(f"{serving_folder}: cannot read this folder ({error}).") from None
    if not found:
        raise ModelError(
            f"{serving_folder}: no model here. Give a pipeline's serving folder, which holds "
            "stories/<version>/ or speakers/<version>/."
        )
    return found


def versions(base: str | os.PathLike[str]) -> list[int]:
    """The version numbers in rising order; none if ``base`` does not exist."""
    try:
        return sorted(version_folders(base))
    except (FileNotFoundError, NotADirectoryError):
        return []


def version_folders(base: str | os.PathLike[str]) -> dict[int, str]:
    """A bucket fills a folder file by file, so a version there counts once its graph has come."""
    return {
        number: folder
        for number, folder in numbered_folders(base).items()
        if not storage.is_url(folder) or storage.exists(f"{folder}/{GRAPH_FILE}")
    }


def numbered_folders(base: str | os.PathLike[str]) -> dict[int, str]:
    """Each child whose name is a number (``007`` is 7), whatever it holds. May raise OSError."""
    base = os.fspath(base)
    if not (names := storage.children(base)) and storage.is_url(base):
        raise FileNotFoundError(f"there is no folder {base}")
    return {
        number: f"{base.rstrip('/')}/{name}"
        for name in names
        if (number := version_number(name)) is not None
    }


def version_number(name: str) -> int | None:
    return int(name) if re.fullmatch(r"[0-9]{1,19}", name) and int(name) < 2**63 else None
