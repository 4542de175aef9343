"""Joins the script's modules into one, so that the page is one file and nobody needs Node.

It knows the two forms that the modules use: ``import { a, b } from "./x.js";`` and ``export``
before a ``const`` or a function. Each module keeps a scope of its own.
"""

import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.MULTILINE)


@cache
def script(entry: str = "main.js") -> str:
    bodies: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        if (name := waiting.pop()) not in bodies:
            bodies[name], imports[name] = _scoped(name)
            waiting += imports[name]
    order = TopologicalSorter(imports).static_order()
    return "\nconst modules = {};\n" + "".join(bodies[name] for name in order)


def _scoped(name: str) -> tuple[str, list[str]]:
    """A module as a statement, and the modules that must come before it."""
    source = files(__package__).joinpath("script", *name.split("/")).read_text(encoding="utf-8")
    needed = []

    def link(match: re.Match[str]) -> str:
        needed.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2])))
        return f'const {match[1]} = modules["{needed[-1]}"];'

    exported = ", ".join(match[2] for match in _EXPORT.finditer(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(link, source))
    return f'\nmodules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n', needed
