"""Make a pseudo-programme more like a bulletin: long interviews, an opening, teasers, a closing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from storyseam.components.data.bulletin_wording import WORDINGS, Wording
from storyseam.components.data.passage import Passage, Side
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN
from storyseam.text.languages import ENGLISH
from storyseam.text.tokenizer import Tokenizer
from storyseam.transcript import KINDS, Kind

#: The share of an interview's chapters at which an excerpt begins, and its median sentences.
_EXCERPT_SHARE, _EXCERPT_SENTENCES = 0.1, 45
#: Half of the programmes get no excerpt, and some are little else.
_EXCERPT_ODDS = (0, 0, 0, 1, 1, 8)
#: The shares of stories that get these, where the language has such phrases.
_HAND_OVER_SHARE, _SIGN_OFF_SHARE, _TRANSITION_SHARE = 0.35, 0.12, 0.12
_HEADLINE_WORDS = range(6, 18)


class Item(NamedTuple):
    """One story on its way to a pseudo-programme."""

    passage: Passage
    title: str | None = None
    excerpt: bool = False
    language: str = ENGLISH


def excerpts(interview: Passage, random: np.random.Generator) -> Iterator[Item]:
    """Stretches of several chapters, each labelled as one story of a bulletin."""
    for first in np.flatnonzero(interview.labels).tolist():
        if random.random() < _EXCERPT_SHARE:
            length = max(round(_EXCERPT_SENTENCES * random.lognormal(0, 0.6)), 10)
            part = interview.part(first, min(first + length, len(interview)))
            labels = (np.arange(len(part)) == 0).astype(np.int32)
            story = replace(part, labels=labels).with_side(
                {Side.NEWS: 1, Side.KIND: 0, Side.BIAS: 0, Side.TAUGHT: UNKNOWN}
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
    items: Sequence[Item], spoken_share: float, tokenizer: Tokenizer, random: np.random.Generator
) -> list[Passage]:
    """The stories between an opening and a closing, and perhaps with a teaser among them.

    Empty in a language for which there is no wording.
    """
    wording = WORDINGS.get(next(item.language for item in items if not item.excerpt))
    if wording is None:
        return []
    words = {"name": _one_of(wording.names, random), "show": _one_of(wording.shows, random)}

    def some(listed: str, fewest: int, most: int) -> list[str]:
        phrases = listed.split("|")
        chosen = random.choice(len(phrases), random.integers(fewest, most + 1), replace=False)
        return [phrases[index].format(**words) for index in sorted(chosen)]

    def headlines(ahead: Sequence[Item], most: int) -> list[str]:
        # The lead story is always among them.
        titles = [t for n, (_, t, *_) in enumerate(ahead) if t and (not n or random.random() < 0.5)]
        return [
            (_one_of(wording.links, random) if index else "") + title.rstrip(".") + "."
            for index, title in enumerate(titles[: random.integers(1, most + 1)])
        ]

    passages, spoken = [item.passage for item in items], []
    if spoken_share and random.random() < spoken_share:
        spoken = _lift_headlines(passages, random)
    if wording.hand_overs:
        passages = [_presented(story, wording, tokenizer, random) for story in passages]
    middle = int(random.integers(len(items)))
    if middle and (teased := headlines(items[middle + 1 :], 2)):
        teaser = [*some(wording.teasers, 1, 1), *teased, *some(wording.stay, 0, 1)]
        passages.insert(middle, _segment(teaser, "break", tokenizer))
    opening = [*some(wording.greetings, 0, 1), *some(wording.idents, 1, 2)]
    if spoken:
        opening += some(wording.menus, 0, 1)
    elif random.random() < 0.8 and (listed := headlines(items, 6)):
        opening += [*some(wording.menus, 0, 1), *listed]
    closing = [*some(wording.ends, 1, 1), *some(wording.farewells, 1, 3)]
    return [
        _segment(opening, "opening", tokenizer),
        *spoken,
        *passages,
        _segment(closing, "closing", tokenizer),
    ]


def _lift_headlines(stories: list[Passage], random: np.random.Generator) -> list[Passage]:
    """Take a short early sentence out of the lead story and some others, to serve as its headline.

    Titles are too terse to pass for speech, so a model that knew only those would miss spoken ones.
    """
    lifted: list[Passage] = []
    most = random.integers(2, 6)
    for index, story in enumerate(stories):
        short = np.flatnonzero(np.isin(story.words[1:-1][:8], _HEADLINE_WORDS)) + 1
        if len(short) and len(lifted) < most and (not index or random.random() < 0.7):
            before, headline, after = story.split(random.choice(short) + np.arange(2))
            stories[index] = Passage.join([before, after])
            lifted.append(headline.with_side({Side.KIND: KINDS.index("opening")}))
    return lifted


def _presented(
    story: Passage, wording: Wording, tokenizer: Tokenizer, random: np.random.Generator
) -> Passage:
    """A written story, perhaps with the words that bring it in and hand it to a reporter."""

    def perhaps(share: float, phrases: str) -> list[Passage]:
        if random.random() >= share:
            return []
        text = _one_of(phrases, random).format(name=_one_of(wording.names, random))
        return [replace(_segment([text], "story", tokenizer), side=story.side[:1])]

    parts, lead = [story], int(random.integers(1, 4))
    if len(story) > lead + 1:
        opening, report = story.split([lead])
        parts = [opening, *perhaps(_HAND_OVER_SHARE, wording.hand_overs), report]
        parts += perhaps(_SIGN_OFF_SHARE, wording.sign_offs)
    joined = Passage.join(perhaps(_TRANSITION_SHARE, wording.transitions) + parts)
    return replace(joined, labels=(np.arange(len(joined)) == 0).astype(np.int32))


def _one_of(phrases: str, random: np.random.Generator) -> str:
    return str(random.choice(phrases.split("|")))


def _segment(texts: list[str], kind: Kind, tokenizer: Tokenizer) -> Passage:
    ids, sizes = tokenizer.encode(texts)
    words = np.array([len(text.split()) for text in texts], np.int32)
    labels = (np.arange(len(texts)) == 0).astype(np.int32)
    evidence = np.full((len(texts), EVIDENCE_CHANNELS), UNKNOWN, np.float32)
    passage = Passage(ids, sizes, words, labels, np.zeros_like(labels), evidence)
    return passage.with_side({Side.KIND: KINDS.index(kind), Side.NEWS: 1})
