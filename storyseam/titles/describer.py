"""Who titles which segment: its kind, the input, a titler from outside, or its own words."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from storyseam import storage
from storyseam.errors import InputError
from storyseam.text.language_tags import language_code
from storyseam.titles import own_words, weights
from storyseam.titles.kinds import title_of_kind
from storyseam.titles.own_words import Description
from storyseam.titles.protocol import Titler, ask, name_of
from storyseam.titles.spoken import Spoken
from storyseam.transcript import KINDS, Kind
from storyseam.words import join_sentences

TitlerChoice = Titler | str | os.PathLike[str] | None
#: As in localhost:8080/v1, which gets a message that asks for the scheme.
_HOST = re.compile(r"[\w.-]+:\d")


def is_endpoint(titler: str) -> bool:
    """Anything else names a folder."""
    return titler.strip().lower().startswith(("http:", "https:")) or bool(_HOST.match(titler))


@dataclass(frozen=True)
class Describer:
    """It holds no state, and can be pickled if its titler can."""

    titler: Titler | None = None
    #: Of the learned titler, and for one that is not the bundled one, its ``weights.digest``.
    folder: str | None = None
    digest: str = ""

    @classmethod
    def of(cls, titler: TitlerChoice, model: str | None = None) -> Self:
        """From the arguments ``titler`` and ``titler_model`` of ``storyseam.load``."""
        if isinstance(titler, str) and (is_endpoint(titler) or model is not None):
            from storyseam.titles.chat import ChatTitler

            return cls(ChatTitler(titler, model or ""))
        if model is not None:
            raise InputError("A titler's model needs the titler's URL. Give both, or neither.")
        if titler is None or callable(titler):
            return cls(titler)
        if isinstance(titler, str | os.PathLike):
            folder = storage.absolute(os.fspath(titler))
            weights.load(folder, digest := weights.digest(folder))
            return cls(None, folder, digest)
        raise InputError(f"The titler is {titler!r}. Give a URL, a folder or a function.")

    @property
    def models(self) -> dict[str, str]:
        """What it adds to a result's ``models``."""
        if self.titler:
            return {"titles": name_of(self.titler)}
        return {"titles": f"titler/{self.digest}"} if self.folder else {}

    def prepare(self, sentences: Sequence[str], language: str | None = None) -> Spoken | None:
        """Work that needs no boundaries, for while a model finds them. It changes no result."""
        lexicon = weights.load(self.folder or weights.BUNDLED, self.digest).lexicon
        return own_words.read_ahead(sentences, language_code(language), lexicon)

    def describe(
        self,
        sentences: Sequence[str],
        starts: Sequence[int],
        kinds: Sequence[Kind] = (),
        kept: Sequence[str | None] = (),
        *,
        language: str | None = None,
        taken: Iterable[str] = (),
        prepared: Spoken | None = None,
    ) -> list[Description]:
        """One for each segment. Those after the first begin at the sentences ``starts``.

        Without ``kinds``, all are stories. A segment that has a title in ``kept`` keeps it, and is
        sent to no titler; so does text that is given only as the context of a story. No built-in
        title repeats another, or one in ``taken``.
        """
        count = len(starts) + 1
        kinds = kinds or count * KINDS[:1]
        fixed = [
            title or title_of_kind(kind, language)
            for title, kind in zip(kept or [None] * count, kinds, strict=True)
        ]
        learned = weights.load(self.folder or weights.BUNDLED, self.digest)
        described = own_words.describe(
            sentences, starts, fixed, language_code(language), learned, taken, prepared
        )
        if self.titler:
            spans = list(pairwise([0, *starts, None]))
            asked = [index for index, title in enumerate(fixed) if title is None]
            texts = [join_sentences(sentences[slice(*spans[index])]) for index in asked]
            for index, reply in zip(asked, ask(self.titler, texts, language), strict=True):
                if reply:
                    title, summary = reply
                    own = described[index]
                    described[index] = Description(title, own.keywords, summary or own.summary)
        return described

    def close(self) -> None:
        """Release the connections of a titler that has any."""
        if close := getattr(self.titler, "close", None):
            close()
