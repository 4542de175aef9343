"""Pack work into parts: many for a small archive, to share out, and large ones for a large one."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

#: Under a second's work, so that even a day's programmes keep every core busy.
_SMALLEST_PART_BYTES = 256 << 10
#: About a minute's work, which is the most that a killed worker loses.
_LARGEST_PART_BYTES = 16 << 20
_EARLIER_BYTES_PER_BYTE = 4
# Opening a file takes time too, however small it is.
_LEAST_BYTES = 4 << 10


def pack(items: Iterable[T], size_of: Callable[[T], int], earlier: int = 0) -> Iterator[list[T]]:
    """``earlier`` is the bytes in the archive's other parts."""
    part: list[T] = []
    size = 0
    for item in items:
        part.append(item)
        size += max(size_of(item), _LEAST_BYTES)
        wanted = max(_SMALLEST_PART_BYTES, earlier // _EARLIER_BYTES_PER_BYTE)
        if size >= min(wanted, _LARGEST_PART_BYTES):
            yield part
            part, size, earlier = [], 0, earlier + size
    if part:
        yield part
