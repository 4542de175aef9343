"""Who titles which segment: its kind, the input, a titler from outside, or its own words."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from storyseam.errors import InputError
from storyseam.titles import own_words
from storyseam.titles.kinds import title_of_kind
from storyseam.titles.protocol import Titler, ask, name_of
from storyseam.titles.tokens import Tokens
from storyseam.transcript import Kind
from storyseam.words import join_sentences

TitlerChoice = Titler | str | os.PathLike[str] | None


class Description(NamedTuple):
    title: str
    keywords: tuple[str, ...]
    summary: str


@dataclass(frozen=True)
class Describer:
    """It holds no state, and can be pickled if its titler can."""

    titler: Titler | None = None

    @classmethod
    def of(cls, titler: TitlerChoice, model: str | None = None) -> Self:
        """From the arguments ``titler`` and ``titler_model`` of ``storyseam.load``."""
        if isinstance(titler, str):
            from storyseam.titles.chat import ChatTitler

            return cls(ChatTitler(titler, model or ""))
        if model is not None:
            raise InputError("A titler's model needs the titler's URL. Give both, or neither.")
        if titler is None or callable(titler):
            return cls(titler)
        raise InputError(f"The titler is {titler!r}. Give a URL, a folder or a function.")

    @property
    def models(self) -> dict[str, str]:
        """What it adds to a result's ``models``."""
        return {"titles": name_of(self.titler)} if self.titler else {}

    def describe(
        self,
        tokens: Tokens,
        starts: Sequence[int],
        kinds: Sequence[Kind] = (),
        kept: Sequence[str | None] = (),
    ) -> list[Description]:
        """One for each segment. Those after the first begin at the sentences ``starts``.

        Without ``kinds``, all are stories. A segment that has a title in ``kept`` keeps it, and is
        sent to no titler; so does text that is given only as the context of a story.
        """
        count = len(starts) + 1
        fixed = [
            title or title_of_kind(kind, tokens.language)
            for title, kind in zip(kept or [None] * count, kinds or ["story"] * count, strict=True)
        ]
        described = [
            Description(title or own, keywords, "")
            for title, (own, keywords) in zip(
                fixed, own_words.describe(tokens, starts), strict=True
            )
        ]
        if self.titler:
            spans = list(pairwise([0, *starts, None]))
            asked = [index for index, title in enumerate(fixed) if title is None]
            texts = [join_sentences(tokens.sentences[slice(*spans[index])]) for index in asked]
            for index, reply in zip(asked, ask(self.titler, texts, tokens.language), strict=True):
                if reply:
                    title, summary = reply
                    own = described[index]
                    described[index] = Description(title, own.keywords, summary or own.summary)
        return described

    def close(self) -> None:
        """Release the connections of a titler that has any."""
        if close := getattr(self.titler, "close", None):
            close()
