"""Find values in JSON by paths such as ``results.*.alternatives.0.transcript``.

``*`` is each item of a list or each value of an object, and ``a | b`` is ``a`` or else ``b``. A
service's SDKs spell its keys in several ways, so case and underscores are ignored. ``$`` is the
document itself.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

Item = dict[str, Any]


def with_plain_keys(value: Any) -> Any:
    """A copy whose keys the paths can find."""
    if type(value) is dict:
        return {
            _plain(key): with_plain_keys(each) if type(each) in (dict, list) else each
            for key, each in value.items()
        }
    return list(map(with_plain_keys, value)) if type(value) is list else value


def find(item: Any, paths: str) -> tuple[str, Any]:
    """The last key of the first path that leads to a value, and that value."""
    for path in _parsed(paths):
        value = item
        for key in path:
            if type(value) is dict:
                value = value.get(key)
            else:
                is_index = type(value) is list and key.isdigit() and int(key) < len(value)
                value = value[int(key)] if is_index else None
            if value is None:
                break
        else:
            return path[-1], value
    return "", None


def get(item: Any, paths: str) -> Any:
    return find(item, paths)[1]


def walk(roots: Sequence[Any], paths: str) -> list[tuple[Any, Any]]:
    """The items of the first path that has any, each with the list item that it lies in."""
    for path in _parsed(paths):
        if found := [each for root in roots for each in _walk(root, path, root, None)]:
            return found
    return []


def _walk(value: Any, path: Sequence[str], item: Any, holder: Any) -> Iterator[tuple[Any, Any]]:
    if not path or path[0] == "$":
        yield value, holder
    elif path[0] == "*":
        if isinstance(value, list | dict):
            for each in value.values() if isinstance(value, dict) else value:
                yield from _walk(each, path[1:], each, item)
    elif (inner := get(value, path[0])) is not None:
        yield from _walk(inner, path[1:], item, holder)


@lru_cache(maxsize=1024)
def _parsed(paths: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(map(_plain, path.split("."))) for path in paths.replace("|", " ").split())


@lru_cache(maxsize=1024)
def _plain(key: str) -> str:
    return key.replace("_", "").lower()
