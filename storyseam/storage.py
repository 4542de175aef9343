"""Open, list and atomically write files, by path or URL.

A local path needs only the standard library. Every failure is an ``OSError``.
"""

import glob
import gzip
import io
import json
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from storyseam.url_stores import store_for

_READERS = 16


def is_url(path: str) -> bool:
    return "://" in _plain(path)


def shown(path: str) -> str:
    """For ids and messages. A web address's password and query may be secrets."""
    if not path.startswith(("http://", "https://")):
        return path
    return unquote(re.sub(r"(?<=://)[^/]*@|[?#].*", "", path))


def absolute(path: str) -> str:
    """One name for a file, in whatever folder a worker runs."""
    if is_url(path):
        return path.rstrip("/")
    return os.path.abspath(_plain(path))  # noqa: PTH100 (resolve would rename a linked file)


def exists(path: str) -> bool:
    """On a bucket, a folder exists while it holds a file."""
    if not is_url(path):
        return os.path.exists(_plain(path))  # noqa: PTH110 (Path raises on a name that is too long)
    return store_for(path).size(path) is not None or bool(store_for(path).children(path))


def children(folder: str) -> list[str]:
    """The names of a folder's files and folders, in order."""
    if not is_url(folder):
        return sorted(child.name for child in Path(_plain(folder)).iterdir())
    return sorted(store_for(folder).children(folder))


def match(pattern: str) -> dict[str, int]:
    """Each file's size, in the order of their names. A folder stands for all the files below it."""
    found = _match_url(pattern) if is_url(pattern) else _match_local(_plain(pattern))
    return dict(sorted(found.items()))


def sizes_in(folder: str) -> dict[str, int]:
    """By name, the files directly in a folder, which need not exist."""
    if is_url(folder):
        return {name: size for name, size in files_below(folder).items() if "/" not in name}
    found = match(f"{glob.escape(folder)}/*")
    return {path.rpartition("/")[2]: size for path, size in found.items()}


def files_below(folder: str) -> dict[str, int]:
    """By relative path, the size of every file at any depth, hidden ones too."""
    if is_url(folder):
        prefix = f"{folder.rstrip('/')}/"
        found = store_for(folder).sizes(prefix)
        return {url.removeprefix(prefix): found[url] for url in sorted(found)}
    root = _plain(folder)
    paths = (Path(at, name) for at, _, names in os.walk(root, followlinks=True) for name in names)
    return {path.relative_to(root).as_posix(): path.stat().st_size for path in sorted(paths)}


def open_file(path: str) -> BinaryIO:
    return store_for(path).open(path) if is_url(path) else Path(_plain(path)).open("rb")


def read_bytes(path: str) -> bytes:
    with open_file(path) as file:
        return file.read()


def read_all(paths: Sequence[str]) -> Iterator[bytes]:
    """Small files, several at a time, as a bucket is slow to answer."""
    with ThreadPoolExecutor(_READERS) as pool:
        for batch in range(0, len(paths), _READERS):
            yield from pool.map(read_bytes, paths[batch : batch + _READERS])


def read_lines(path: str) -> Iterator[bytes]:
    with open_file(path) as file:
        yield from file


def read_json(path: str) -> Any:
    return json.loads(read_bytes(path))


def read_json_lines(pattern: str) -> Iterator[Any]:
    """Stream the records of gzipped shards."""
    for path in match(pattern):
        with open_file(path) as file, gzip.open(file) as lines:
            yield from map(json.loads, lines)


def read_arrays(path: str) -> dict[str, NDArray]:
    return dict(np.load(io.BytesIO(read_bytes(path))))


@contextmanager
def creating(path: str, drafts: str | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` whole, or not at all.

    Until then a local one lies hidden beside it, or in the folder ``drafts``.
    """
    if is_url(path):
        with tempfile.TemporaryFile() as file:
            yield file
            file.seek(0)
            store_for(path).upload(file, path)
        return
    target = Path(_plain(path))
    if target.exists() and not target.is_file():
        # A pipe or a device is written to, never replaced.
        with target.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(target))
    draft = Path(drafts or target.parent, f".storyseam-{secrets.token_hex(8)}")
    for folder in {target.parent, draft.parent}:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: str, data: bytes) -> None:
    with creating(path) as file:
        file.write(data)


def write_json(path: str, value: Any) -> None:
    write_bytes(path, (json.dumps(value, indent=1) + "\n").encode())


def write_arrays(path: str, arrays: Mapping[str, Any]) -> None:
    with creating(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def make_folder(path: str) -> None:
    """A bucket's folders come with their files."""
    if not is_url(path):
        Path(_plain(path)).mkdir(parents=True, exist_ok=True)


def copy(source: str, target: str) -> None:
    if is_url(source) and source.partition("://")[0] == target.partition("://")[0]:
        store_for(source).copy(source, target)
        return
    with open_file(source) as original, creating(target) as file:
        shutil.copyfileobj(original, file)


def copy_tree(source: str, target: str) -> None:
    if not (names := files_below(source)) and not exists(source):
        raise FileNotFoundError(f"there is no folder {source}")
    for name in names:
        copy(f"{source}/{name}", f"{target}/{name}")


@contextmanager
def local_copy(folder: str) -> Iterator[str]:
    """A folder's path, for a library that reads only the local disk."""
    if not is_url(folder):
        yield _plain(folder)
        return
    with tempfile.TemporaryDirectory(prefix="storyseam-") as copy:
        copy_tree(folder, copy)
        yield copy


@contextmanager
def local_draft(folder: str) -> Iterator[str]:
    """Where a library that writes only to the local disk can fill a folder."""
    if not is_url(folder):
        yield _plain(folder)
        return
    with tempfile.TemporaryDirectory(prefix="storyseam-") as draft:
        yield draft
        copy_tree(draft, folder)


def move(source: str, target: str) -> None:
    """A file or a folder, within one store. It is one step on a local disk, not on a bucket."""
    if not is_url(source):
        Path(_plain(target)).parent.mkdir(parents=True, exist_ok=True)
        Path(_plain(source)).replace(_plain(target))
    else:
        is_file = store_for(source).size(source) is not None
        (copy if is_file else copy_tree)(source, target)
        remove(source)


def remove(path: str) -> None:
    """A file, or a folder with all that it holds. Either may be gone already."""
    if is_url(path):
        store = store_for(path)
        found = [path] if store.size(path) is not None else [*store.sizes(f"{path.rstrip('/')}/")]
        store.delete(found)
        return
    local = Path(_plain(path))
    with suppress(FileNotFoundError):
        if local.is_dir() and not local.is_symlink():
            shutil.rmtree(local)
        else:
            local.unlink()


def _plain(path: str) -> str:
    return path.removeprefix("file://")


def _match_url(pattern: str) -> dict[str, int]:
    from apache_beam.io.filesystem import FileSystem

    store = store_for(pattern)
    if not glob.has_magic(pattern):
        if found := store.sizes(f"{pattern.rstrip('/')}/"):
            return found
        return {} if (size := store.size(pattern)) is None else {pattern: size}
    # To Beam, /**/ is at least one folder. To a shell, it may be none.
    wanted = "|".join(
        f"(?:{FileSystem.translate_pattern(each).removeprefix('(?ms)')})"
        for each in (pattern, pattern.replace("/**/", "/"))
    )
    found = store.sizes(re.split(r"[*?[]", pattern)[0])
    return {url: size for url, size in found.items() if re.match(wanted, url, re.DOTALL)}


def _match_local(pattern: str) -> dict[str, int]:
    if os.path.isdir(pattern):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        pattern = f"{glob.escape(pattern)}/**"
    elif os.path.lexists(pattern):
        pattern = glob.escape(pattern)
    pattern = re.sub(r"(?<=/)\*\*(?=[^/])", "**/*", pattern)  # As Beam reads archive/**.vtt.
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
