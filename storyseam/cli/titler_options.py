"""The flags that choose who titles the stories."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from storyseam.cli.options import flags_of
from storyseam.errors import InputError
from storyseam.options import option

if TYPE_CHECKING:
    from storyseam.titles.describer import TitlerChoice


@dataclass(frozen=True)
class TitlerSource:
    titler: str | None = option(
        None,
        "Send each story to this OpenAI-compatible endpoint, for its title and summary. "
        "Its key is read from STORYSEAM_TITLER_API_KEY. Or a trained titler's folder.",
        "URL",
    )
    titler_model: str | None = option(None, "The model's name at that endpoint.", "NAME")
    titler_timeout: float | None = option(None, "Wait for each reply (default: 60).", "SECONDS")
    titler_requests: int | None = option(None, "Most requests at once (default: 4).", "N")

    def choice(self) -> "TitlerChoice":
        """For the argument ``titler`` of ``storyseam.load``."""
        from storyseam.titles.describer import is_endpoint

        given: dict[str, Any] = {
            name.removeprefix("titler_"): value
            for name, value in vars(self).items()
            if name != "titler" and value is not None
        }
        if self.titler is not None and is_endpoint(self.titler):
            from storyseam.titles.chat import ChatTitler

            return ChatTitler(self.titler, given.pop("model", ""), **given)
        if given:
            raise InputError(f"--titler-{next(iter(given))} needs --titler URL.")
        return self.titler


titler_options = flags_of(TitlerSource, "titler")
