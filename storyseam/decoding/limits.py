"""What a user may ask of the stories."""

from dataclasses import dataclass

from storyseam.errors import InputError


@dataclass(frozen=True)
class Limits:
    min_words: int | None = None
    max_words: int | None = None
    min_seconds: float | None = None
    stories: int | None = None
    #: From 0 (fewest stories) to 1 (most); 0.5 is the model's own setting.
    sensitivity: float = 0.5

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
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise InputError(f"min_words ({self.min_words}) is above max_words ({self.max_words}).")
