"""Where results go: standard output, one file, or a folder with a file for each transcript."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from storyseam import storage
from storyseam.cli import own_files
from storyseam.errors import InputError, StoryseamError
from storyseam.result import Result
from storyseam.writers import Format

#: Takes a result, and its text in the format.
Write = Callable[[Result, str], None]

# File systems allow 255 bytes, and a number and an extension follow.
MAX_STEM_BYTES = 200
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff/\\:*?"<>|~]|^\.')


class Inputs:
    """Files that must not be written over, under whatever name or link."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._files = set()
        for path in paths:
            # What cannot be found is not at risk, and its reader will report it.
            with suppress(OSError):
                status = os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()
                self._files.add((status.st_dev, status.st_ino))

    def protect(self, output: Path) -> None:
        with _reporting(output):
            status = output.stat() if output.is_file() else None
        if status and (status.st_dev, status.st_ino) in self._files:
            raise InputError(f"{output} is an input, and stays as it is. Choose another -o.")


def is_folder(output: str) -> bool:
    with _reporting(output):
        return output.endswith(("/", os.sep)) or Path(output).is_dir()


def writing(output: str, form: Format, inputs: Inputs) -> AbstractContextManager[Write]:
    """Open what ``-o`` names."""
    if is_folder(output):
        return _folder(Path(output), form, inputs)
    if output == "-":
        return _stream(None, form)
    path = Path(output)
    inputs.protect(path)
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}. Create it first.")
    return _stream(path, form)


@contextmanager
def _stream(path: Path | None, form: Format) -> Iterator[Write]:
    """The file is opened by the first result, so a run that has none leaves an old file alone."""
    with ExitStack() as stack:
        file = None

        def write(result: Result, text: str) -> None:
            nonlocal file
            lead = form.header if file is None else form.separator or ""
            with _reporting(path or "standard output"):
                if file is None:
                    file = stack.enter_context(_creating(path)) if path else sys.stdout.buffer
                file.write((lead + text).encode())
                file.flush()

        yield write


@contextmanager
def _folder(folder: Path, form: Format, inputs: Inputs) -> Iterator[Write]:
    with _reporting(folder):
        folder.mkdir(parents=True, exist_ok=True)
    uses: Counter[str] = Counter()

    def write(result: Result, text: str) -> None:
        stem = _UNFIT_FOR_A_NAME.sub("_", result.id)
        stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
        # Some file systems ignore case. No stem holds a tilde, so a numbered name is free.
        uses[stem.casefold()] += 1
        if (number := uses[stem.casefold()]) > 1:
            stem += f"~{number}"
        path = folder / (stem + form.extensions[0])
        inputs.protect(path)
        content = (form.header + text).encode()
        with _reporting(path):
            if not own_files.may_replace(path, content, form, result):
                raise InputError(
                    f"{path} is not storyseam's own output, and stays as it is. Choose another "
                    "folder or, to replace it, give -o the file's name."
                )
        with _creating(path) as file:
            file.write(content)
        own_files.stamp(path, content)

    yield write


@contextmanager
def _creating(path: Path) -> Iterator[BinaryIO]:
    with _reporting(path), storage.creating(str(path)) as file:
        yield file


@contextmanager
def _reporting(output: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StoryseamError(
            f"{output}: cannot write there ({error.strerror}). Choose another -o."
        ) from None
