"""The input files of a run, and a fingerprint of their bytes."""

import hashlib
from pathlib import PurePath

from storyseam import formats, storage
from storyseam.components.artifacts import SPLITS, Split
from storyseam.components.settings import Section
from storyseam.components.settings.data import Data
from storyseam.errors import InputError


class Source(Section):
    split: Split
    corpus: str
    path: str
    chapters: str | None
    digest: str


def find_sources(data: Data) -> tuple[Source, ...]:
    """Dates and sizes can stay the same when a file changes, so every byte is read."""
    sources: dict[str, Source] = {}
    for split in SPLITS:
        for pattern in getattr(data, split):
            for path in _match(pattern, f"data.{split}"):
                if path in sources and sources[path].split != split:
                    raise InputError(
                        f"{path} is in both data.{sources[path].split} and data.{split}, so its "
                        "scores would mean nothing. Narrow one of the patterns."
                    )
                chapters = next(filter(storage.exists, formats.chapters_names(path)), None)
                sources[path] = Source(
                    split=split,
                    corpus=PurePath(path).parent.name,
                    path=path,
                    chapters=chapters,
                    digest="".join(_digest(name) for name in (path, chapters) if name),
                )
    return tuple(sources.values())


def fingerprint(sources: tuple[Source, ...]) -> str:
    """The same for the same bytes in the same splits and corpora, wherever they lie."""
    contents = sorted((source.split, source.corpus, source.digest) for source in sources)
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


def _match(pattern: str, key: str) -> list[str]:
    try:
        found = storage.match(pattern)
    except OSError as error:
        raise InputError(f"{key}: cannot list {pattern} ({error}).") from None
    paths = [path for path in found if not formats.is_chapters_name(path)]
    if not paths:
        raise InputError(f"{key}: no file matches {pattern}. Give files, as in archive/*.jsonl.")
    return paths


def _digest(path: str) -> str:
    digest = hashlib.sha256()
    try:
        with storage.open_file(path) as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error}).") from None
    return digest.hexdigest()
