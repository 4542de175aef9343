"""Files by path or URL, through Beam's file systems.

Local files are listed and removed directly, as Beam would read a ``[`` in their names as a pattern.
"""

import glob
import os
import secrets
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from storyseam.errors import InputError

_READERS = 16


def is_url(path: str) -> bool:
    return FileSystems.get_scheme(path) is not None


def absolute(path: str) -> str:
    """One name for a file, in whatever folder a worker runs."""
    if not is_url(path):
        return os.path.abspath(path)  # noqa: PTH100 (resolve would rename a linked file)
    try:
        FileSystems.get_filesystem(path)
    except (ValueError, ImportError, OSError) as error:
        raise InputError(f"{path}: Beam cannot open this kind of URL ({error}).") from None
    return path.rstrip("/")


def exists(path: str) -> bool:
    return FileSystems.exists(path)


def match(pattern: str) -> dict[str, int]:
    """Each file's size. A folder stands for all the files below it."""
    if not is_url(pattern):
        return _match_local(pattern)
    # To Beam, /**/ is at least one folder. To a shell, it may be none.
    patterns = {pattern, pattern.replace("/**/", "/")}
    found = _match_urls(*patterns)
    if not glob.has_magic(pattern):
        found = _match_urls(f"{pattern}/**") or found
    return found


def sizes_in(folder: str) -> dict[str, int]:
    """By name, the files directly in a folder, which need not exist."""
    found = _match_urls(f"{folder}/*") if is_url(folder) else match(f"{glob.escape(folder)}/*")
    return {path.rpartition("/")[2]: size for path, size in found.items()}


def open_file(path: str) -> BinaryIO:
    return FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)


def read_all(paths: Sequence[str]) -> Iterator[bytes]:
    """Small files, several at a time, as a bucket is slow to answer."""

    def read(path: str) -> bytes:
        with open_file(path) as file:
            return file.read()

    with ThreadPoolExecutor(_READERS) as pool:
        for batch in range(0, len(paths), _READERS):
            yield from pool.map(read, paths[batch : batch + _READERS])


@contextmanager
def creating(path: str, drafts: str) -> Iterator[BinaryIO]:
    """The file appears whole or not at all. Until then it lies in the folder ``drafts``."""
    draft = f"{drafts}/draft-{secrets.token_hex(8)}"
    with FileSystems.create(draft, compression_type=CompressionTypes.UNCOMPRESSED) as file:
        yield file
        if not is_url(path):
            file.flush()
            os.fsync(file.fileno())
    if is_url(path):
        FileSystems.rename([draft], [path])
    else:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(draft).replace(path)


def remove(path: str) -> None:
    if not is_url(path):
        Path(path).unlink(missing_ok=True)
    elif exists(path):
        FileSystems.delete([path])


def _match_urls(*patterns: str) -> dict[str, int]:
    files = (file for found in FileSystems.match(list(patterns)) for file in found.metadata_list)
    return {file.path: file.size_in_bytes for file in files if not file.path.endswith("/")}


def _match_local(pattern: str) -> dict[str, int]:
    if os.path.isdir(pattern):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        pattern = f"{glob.escape(pattern)}/**"
    elif os.path.lexists(pattern):
        pattern = glob.escape(pattern)
    sizes = {}
    for name in glob.iglob(pattern, recursive=True):  # noqa: PTH207 (Path.glob takes no root)
        path = Path(name)
        try:
            status = path.stat()
        except OSError:
            sizes[name] = 0  # Such as a broken link. Its reader will say why.
        else:
            if path.is_file():
                sizes[name] = status.st_size
    return sizes
