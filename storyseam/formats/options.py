"""What a file does not state about itself. Each field is also a flag of the commands."""

import codecs
from dataclasses import dataclass

from storyseam.errors import InputError
from storyseam.formats.registry import INPUT_FORMATS
from storyseam.formats.times import UNITS
from storyseam.options import option


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = option(
        None,
        f"How to read the files (default: by their content): {', '.join(INPUT_FORMATS)}.",
        "FORMAT",
        INPUT_FORMATS,
    )
    time_unit: str | None = option(
        None, "The unit of times that are bare numbers. A tick is 100 ns.", choices=tuple(UNITS)
    )
    frame_rate: float | None = option(
        None, "Frames a second, for time codes such as 00:01:02:15.", "FPS"
    )
    encoding: str | None = option(
        None, "Of files that are not Unicode or Windows-1252, such as cp1251 or gbk.", "CODEC"
    )

    def __post_init__(self) -> None:
        for what, value, choices in (
            ("input format", self.input_format, INPUT_FORMATS),
            ("unit of time", self.time_unit, tuple(UNITS)),
        ):
            if value not in (None, *choices):
                raise InputError(f"{value!r} is no {what}. Choose from {', '.join(choices)}.")
        if self.frame_rate is not None and not 1 <= self.frame_rate <= 1000:
            raise InputError(f"frame_rate is {self.frame_rate}, but must be from 1 to 1000.")
        if self.encoding is not None:
            check_encoding(self.encoding)


def check_encoding(encoding: str) -> None:
    try:
        b"text".decode(encoding, "replace")
        # It is for host names, and takes time by the square of a text's length.
        if codecs.lookup(encoding).name == "punycode":
            raise LookupError
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r:.60} is no encoding. Give one such as cp1251, gbk or shift_jis."
        ) from None
