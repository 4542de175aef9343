"""XML as a tree without namespaces. No entity is resolved, and depth and size have limits."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from storyseam.errors import InputError

MAX_DEPTH = 300
#: A small zip archive can hold millions of empty elements, and each takes memory.
MAX_ELEMENTS = 2_000_000

_ROOT = re.compile(r"(?:\s|<\?[^<>]*+>|<!--(?s:.*?)-->|<!DOCTYPE[^<>]*+>)*+<(?:\w+:)?(\w+)[\s>/]")


def root_name(text: str) -> str | None:
    match = _ROOT.match(text)
    return match[1] if match else None


def parse(document: str | bytes) -> Element:
    builder = TreeBuilder()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth += 1
        elements += 1
        if elements > MAX_ELEMENTS:
            raise InputError(f"its XML has over {MAX_ELEMENTS:,} elements. Split it.")
        if depth > MAX_DEPTH:
            raise InputError(f"its XML is nested over {MAX_DEPTH} deep, as no transcript is.")
        builder.start(_local(tag), {_local(key): value for key, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(tag))

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    try:
        parser.Parse(document.lstrip(), True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"its XML is broken: {error}. Export it again.") from None
    return builder.close()


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_declaration(*_: object) -> None:
    raise InputError(
        "it declares XML entities or attributes, which no transcript needs. Remove the DOCTYPE."
    )
