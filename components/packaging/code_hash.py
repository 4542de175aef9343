"""A hash of some modules' source, and of all the project's code that they import."""

import ast
import hashlib
from collections.abc import Iterator
from pathlib import Path

import storyseam

_ROOT = Path(storyseam.__file__).parent.parent


def code_hash(*modules: str) -> str:
    """Comments and layout do not count."""
    trees: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in trees and (path := _source(module)):
            tree = ast.parse(path.read_bytes())
            trees[module] = ast.dump(tree)
            waiting += _imports(tree)
    return hashlib.sha256(repr(sorted(trees.items())).encode()).hexdigest()[:16]


def _source(module: str) -> Path | None:
    if not module.startswith("storyseam."):
        return None
    base = _ROOT.joinpath(*module.split("."))
    return next(filter(Path.is_file, (base.with_suffix(".py"), base / "__init__.py")), None)


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
