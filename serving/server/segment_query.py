"""The query of ``/v1/segment``. Its parameters are the fields that give ``segment`` its flags."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, get_args, get_type_hints

import click

from storyseam.errors import InputError
from storyseam.formats import ReadOptions
from storyseam.options import Options, option
from storyseam.writers import FORMATS

#: In a text option's name or placeholder, these words keep it from callers.
_PLACES = re.compile("file|path|dir|folder|model|url|uri|host|server|endpoint", re.IGNORECASE)
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number"}
_LONGEST_VALUE = 200


@dataclass(frozen=True)
class ReplyOptions:
    format: str | None = option(
        None,
        "What to return (default: json if the Accept header asks for it, or else text).",
        choices=tuple(FORMATS),
    )
    only_stories: bool = option(
        False,
        "Leave openings, breaks and closings out of tables; in chapters, join them to a story.",
    )
    id: str | None = option(None, "The result's id, for a body of one transcript.", "TEXT")


class Parameter(NamedTuple):
    name: str
    group: type
    kind: type
    default: Any
    description: str
    choices: tuple[str, ...]

    def value_of(self, text: str) -> Any:
        if len(text) > _LONGEST_VALUE:
            raise InputError(f"{self.name} is longer than {_LONGEST_VALUE} characters.")
        if self.kind is bool and not text:  # A bare name is a flag.
            return True
        kind = click.Choice(self.choices) if self.choices else click.types.convert_type(self.kind)
        try:
            return kind.convert(text, None, None)
        except click.BadParameter:
            expected = _EXPECTED.get(self.kind) or f"one of {', '.join(self.choices)}"
            raise InputError(f"{self.name} is {text!r}, but must be {expected}.") from None


def parameters_of(group: type) -> Iterator[Parameter]:
    """Switches, numbers, choices, and text that is declared to be something other than a place."""
    hints = get_type_hints(group)
    for field in fields(group):
        kinds = set(get_args(hints[field.name]) or [hints[field.name]]) - {type(None)}
        if len(kinds) != 1 or (kind := kinds.pop()) not in (bool, int, float, str):
            continue
        about = field.metadata
        choices, placeholder = tuple(about["choices"] or ()), about["metavar"]
        is_free_text = kind is str and not choices
        if is_free_text and (not placeholder or _PLACES.search(f"{field.name} {placeholder}")):
            continue
        # The help of a switch that is on by default describes its --no- flag.
        description = f"If false: {about['help']}" if field.default is True else about["help"]
        yield Parameter(field.name, group, kind, field.default, description, choices)


_GROUPS = (ReplyOptions, Options, ReadOptions)
PARAMETERS = {each.name: each for group in _GROUPS for each in parameters_of(group)}


class Query(NamedTuple):
    reply: ReplyOptions
    options: Options
    reading: ReadOptions


def read_query(pairs: Iterable[tuple[str, str]]) -> Query:
    """A name may have dashes, as its flag does."""
    values: dict[type, dict[str, Any]] = {group: {} for group in _GROUPS}
    for key, text in pairs:
        if not (parameter := PARAMETERS.get(key.replace("-", "_"))):
            known = ", ".join(PARAMETERS)
            raise InputError(f"{key[:_LONGEST_VALUE]!r} is no parameter. Choose from {known}.")
        given = values[parameter.group]
        if parameter.name in given:
            raise InputError(f"{parameter.name} is given twice.")
        given[parameter.name] = parameter.value_of(text)
    return Query(*(group(**given) for group, given in values.items()))


def with_parameter_names(message: str) -> str:
    """A message that advises a flag advises its parameter instead."""

    def renamed(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return f"?{name}" if name in PARAMETERS else flag[0]

    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", renamed, message)
