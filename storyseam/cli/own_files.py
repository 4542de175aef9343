"""Under a name that storyseam chose, only its own output is replaced.

The text alone cannot always tell: a YouTube list with titles from a language model looks like one
typed by hand. So where the system has extended attributes, each file also carries its own digest.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

from storyseam.result import Result
from storyseam.writers import Format

_ATTRIBUTE = "user.storyseam.sha256"
#: Far more than any one transcript's output.
_MAX_BYTES = 2**30


def may_replace(path: Path, content: bytes, form: Format, result: Result) -> bool:
    """Whether ``content``, the text of ``result``, would replace nothing of the user's."""
    if not path.is_file():
        return True
    if path.stat().st_size > _MAX_BYTES:
        return False
    old = path.read_bytes()
    if old in (b"", content) or _is_stamped(path, old):
        return True
    try:
        return form.recognizes(old.decode(), result)
    except UnicodeDecodeError:
        return False


def stamp(path: Path, content: bytes) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(path, _ATTRIBUTE, _digest(content))


def _is_stamped(path: Path, content: bytes) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(path, _ATTRIBUTE) == _digest(content)
    return False


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
