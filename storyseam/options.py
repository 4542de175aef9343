"""What a user may ask of ``segment`` and ``stream``. Each field is also a flag of the commands."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Self

from storyseam.errors import InputError
from storyseam.text.language_tags import language_tag


def option(default: Any, description: str, metavar: str | None = None, choices: Any = None) -> Any:
    """A field, with what ``--help`` says of it. A switch that is on by default is ``--no-NAME``."""
    metadata = {"help": description, "metavar": metavar, "choices": choices}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class _Named:
    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """From values by name, of which some may be for other uses."""
        return cls(**{each.name: values[each.name] for each in fields(cls)})


@dataclass(frozen=True)
class Limits(_Named):
    """The options that the story decoders read."""

    min_words: int | None = option(None, "No story of fewer words.", "N")
    max_words: int | None = option(None, "No story of more words.", "N")
    min_seconds: float | None = option(None, "No shorter story.", "SECONDS")
    stories: int | None = option(None, "Exactly this many stories.", "N")
    #: 0.5 is the model's own setting.
    sensitivity: float = option(0.5, "Higher finds more stories, lower finds fewer.", "0..1")
    target_seconds: float | None = option(None, "Aim for stories of about this length.", "SECONDS")

    def __post_init__(self) -> None:
        for name in ("min_words", "min_seconds"):
            value = getattr(self, name)
            if value is not None and not 0 <= value < float("inf"):
                raise InputError(f"{name} is {value}, but must be 0 or more.")
        for name in ("max_words", "stories"):
            value = getattr(self, name)
            if value is not None and not (value >= 1 and value % 1 == 0):
                raise InputError(f"{name} is {value}, but must be a whole number, 1 or more.")
        if not 0 <= self.sensitivity <= 1:
            raise InputError(f"sensitivity is {self.sensitivity}, but must be from 0 to 1.")
        if self.target_seconds is not None and not 0 < self.target_seconds < float("inf"):
            raise InputError(f"target_seconds is {self.target_seconds}, but must be more than 0.")
        if self.target_seconds and self.stories:
            raise InputError("stories and target_seconds both set the count. Give one of them.")
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise InputError(f"min_words ({self.min_words}) is above max_words ({self.max_words}).")


@dataclass(frozen=True)
class Options(Limits):
    """The keyword arguments of ``Segmenter.segment``."""

    turns: bool = option(True, "Find the stories only.")
    keep_stories: bool = option(False, "Keep the input's own stories, titles and kinds.")
    language: str | None = option(
        None, "A BCP 47 code, or auto to go by the words alone (default: the file's own).", "CODE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_language(self.language)
        given = [each.name for each in fields(Limits) if getattr(self, each.name) != each.default]
        if self.keep_stories and given:
            raise InputError(
                f"keep_stories leaves the stories as they are, so {given[0]} cannot apply. "
                "Leave one of them out."
            )

    @property
    def limits(self) -> Limits:
        return Limits.among(vars(self))


@dataclass(frozen=True)
class StreamOptions(_Named):
    """The arguments of ``Segmenter.stream``."""

    delay_words: int = option(100, "Announce a boundary within this many words of it.", "N")
    silence_seconds: float = option(8.0, "After this long with no caption, decide.", "SECONDS")
    turns: bool = option(True, "Find the stories only.")
    min_words: int | None = option(None, "No story of fewer words, but for the last.", "N")
    max_words: int = option(5000, "End a story at about this many words.", "N")
    sensitivity: float = option(0.5, "Higher finds more stories, lower finds fewer.", "0..1")
    language: str | None = option(None, "A BCP 47 code (default: found from the words).", "CODE")

    def __post_init__(self) -> None:
        for name in ("delay_words", "max_words"):
            value = getattr(self, name)
            if not (isinstance(value, Real) and float(value) >= 1 and value % 1 == 0):
                raise InputError(f"{name} is {value!r}, but must be a whole number, 1 or more.")
        if not 0 < self.silence_seconds < float("inf"):
            raise InputError(f"silence_seconds is {self.silence_seconds}, but must be more than 0.")
        Limits(self.min_words, self.max_words, sensitivity=self.sensitivity)
        _check_language(self.language)
        object.__setattr__(self, "language", language_tag(self.language))


def _check_language(language: str | None) -> None:
    if language not in (None, "auto") and not language_tag(language):
        raise InputError(
            f"language is {language!r:.60}, but must be a BCP 47 code, such as de or pt-BR."
        )
