"""Make a pseudo-programme more like a bulletin: long interviews, an opening, teasers, a closing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from storyseam.components.data.passage import Passage, Side
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN
from storyseam.text.tokenizer import Tokenizer
from storyseam.transcript import KINDS, Kind

#: The share of an interview's chapters at which an excerpt begins, and its median sentences.
_EXCERPT_SHARE, _EXCERPT_SENTENCES = 0.1, 45
#: Half of the programmes get no excerpt, and some are little else.
_EXCERPT_ODDS = (0, 0, 0, 1, 1, 8)

_NAMES = ("Ana Ruiz", "Tom Baker", "Priya Shah", "David Okoro", "Ellen Marsh", "Li Chen", "Sam Roe")
_SHOWS = (
    "the news",
    "the Evening Report",
    "the Morning Briefing",
    "the programme",
    "the World at Noon",
)
_GREETINGS = ("Good evening.", "Good morning.", "Hello.", "Hello and welcome.", "Good afternoon.")
_IDENTS = (
    "This is {show}.",
    "I'm {name}.",
    "Welcome to {show}, with {name}.",
    "You're listening to {show}.",
    "It's ten o'clock, and I'm {name}.",
    "Thanks for joining us.",
)
_MENUS = (
    "The headlines.",
    "Our main stories.",
    "Coming up.",
    "On {show} today.",
    "Here's what's ahead.",
)
_LINKS = ("", "", "", "Also, ", "And ", "Plus, ", "Later, ")
_TEASERS = (
    "Still to come.",
    "Coming up after the break.",
    "Later in {show}.",
    "When we come back.",
)
_STAY = ("Stay with us.", "We'll be right back.", "You're listening to {show}.", "That's next.")
_ENDS = (
    "That's all for now.",
    "And that's {show}.",
    "That's it from us.",
    "That does it for today.",
)
_FAREWELLS = (
    "I'm {name}.",
    "Thanks for listening.",
    "We're back tomorrow.",
    "There's more on our website.",
    "Join us again next time.",
    "Goodbye.",
    "Have a good night.",
)


class Item(NamedTuple):
    """One story on its way to a pseudo-programme."""

    passage: Passage
    title: str | None = None
    excerpt: bool = False


def excerpts(interview: Passage, random: np.random.Generator) -> Iterator[Item]:
    """Stretches of several chapters, each labelled as one story of a bulletin."""
    for first in np.flatnonzero(interview.labels).tolist():
        if random.random() < _EXCERPT_SHARE:
            length = max(round(_EXCERPT_SENTENCES * random.lognormal(0, 0.6)), 10)
            part = interview.part(first, min(first + length, len(interview)))
            labels = (np.arange(len(part)) == 0).astype(np.int32)
            story = replace(part, labels=labels).with_side(
                {Side.NEWS: 1, Side.KIND: 0, Side.BIAS: 0}
            )
            yield Item(story, excerpt=True)


def spread(
    inserted: Sequence[Item], programmes: Sequence[list[Item]], random: np.random.Generator
) -> None:
    odds = random.choice(_EXCERPT_ODDS, len(programmes)) + 1e-6
    for item in inserted if programmes else ():
        programme = programmes[random.choice(len(programmes), p=odds / odds.sum())]
        programme.insert(random.integers(len(programme) + 1), item)


def framed(
    items: Sequence[Item], tokenizer: Tokenizer, random: np.random.Generator
) -> list[Passage]:
    """The stories between an opening and a closing, and perhaps with a teaser among them."""
    words = {"name": random.choice(_NAMES), "show": random.choice(_SHOWS)}

    def some(phrases: Sequence[str], fewest: int, most: int) -> list[str]:
        chosen = random.choice(len(phrases), random.integers(fewest, most + 1), replace=False)
        return [phrases[index].format(**words) for index in sorted(chosen)]

    def headlines(ahead: Sequence[Item], most: int) -> list[str]:
        # The lead story is always among them.
        titles = [t for n, (_, t, _) in enumerate(ahead) if t and (not n or random.random() < 0.5)]
        return [
            (random.choice(_LINKS) if index else "") + title.rstrip(".") + "."
            for index, title in enumerate(titles[: random.integers(1, most + 1)])
        ]

    passages = [item.passage for item in items]
    middle = int(random.integers(len(items)))
    if middle and (teased := headlines(items[middle + 1 :], 2)):
        teaser = [*some(_TEASERS, 1, 1), *teased, *some(_STAY, 0, 1)]
        passages.insert(middle, _segment(teaser, "break", tokenizer))
    opening = [*some(_GREETINGS, 0, 1), *some(_IDENTS, 1, 2)]
    if random.random() < 0.8 and (listed := headlines(items, 6)):
        opening += [*some(_MENUS, 0, 1), *listed]
    closing = [*some(_ENDS, 1, 1), *some(_FAREWELLS, 1, 3)]
    return [
        _segment(opening, "opening", tokenizer),
        *passages,
        _segment(closing, "closing", tokenizer),
    ]


def _segment(texts: list[str], kind: Kind, tokenizer: Tokenizer) -> Passage:
    ids, sizes = tokenizer.encode(texts)
    words = np.array([len(text.split()) for text in texts], np.int32)
    labels = (np.arange(len(texts)) == 0).astype(np.int32)
    evidence = np.full((len(texts), EVIDENCE_CHANNELS), UNKNOWN, np.float32)
    passage = Passage(ids, sizes, words, labels, np.zeros_like(labels), evidence)
    return passage.with_side({Side.KIND: KINDS.index(kind), Side.NEWS: 1})
