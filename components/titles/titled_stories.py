"""A corpus's stories with their titles, in the groups that the titler reads at once."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from textwrap import wrap
from typing import Any, NamedTuple

from storyseam.text.language_tags import language_code
from storyseam.text.languages import detect_language
from storyseam.titles.own_words import groups

#: Loose stories are joined into programmes, and cut to the lengths that a broadcast has.
_LOOSE_STORIES, _LOOSE_SENTENCES = 12, (3, 5, 8, 12, 20)
#: The shares of the programmes that are shown in one case, and with no punctuation either.
_CASELESS, _BARE = 0.2, 0.07
_PUNCTUATION = re.compile(r"[^\w\s']")


class Programme(NamedTuple):
    corpus: str
    language: str | None
    stories: list[list[str]]
    #: None for a segment that is no story, or has no title.
    titles: list[str | None]

    def joined(self) -> tuple[list[str], list[int]]:
        """Its sentences, and where each story after the first starts."""
        sentences, starts = list[str](), []
        for story in self.stories:
            starts.append(len(sentences))
            sentences += story
        return sentences, starts[1:]


def programmes(records: Iterable[dict[str, Any]], most: int, seed: int) -> list[Programme]:
    """Up to about ``most`` titles from each corpus, whatever the order of the records."""
    corpora: dict[tuple[str, str | None], list[Programme]] = defaultdict(list)
    for programme in map(_programme, records):
        if any(programme.titles):
            corpora[programme.corpus, programme.language].append(programme)
    chosen: list[Programme] = []
    for key in sorted(corpora, key=str):
        draws, room = random.Random(f"{seed} {key}"), most
        loose: list[Programme] = []
        drawn = sorted(corpora[key], key=lambda programme: programme.stories)
        draws.shuffle(drawn)
        for programme in drawn:
            if room > 0:
                room -= sum(map(bool, programme.titles))
                (loose if len(programme.stories) == 1 else chosen).append(programme)
        for first in range(0, len(loose), _LOOSE_STORIES):
            some = loose[first : first + _LOOSE_STORIES]
            stories = [each.stories[0][: draws.choice(_LOOSE_SENTENCES)] for each in some]
            chosen.append(Programme(*key, stories, [each.titles[0] for each in some]))
    return chosen


def for_training(given: Iterable[Programme], seed: int) -> Iterator[Programme]:
    """Some are written as captions and recognizers write them."""
    draws = random.Random(seed)
    for programme in given:
        if (draw := draws.random()) < _CASELESS:
            stories = [[text.lower() for text in story] for story in programme.stories]
            if draw < _BARE:
                bare = (_PUNCTUATION.sub(" ", " ".join(story)) for story in stories)
                stories = [wrap(text, 50) or [""] for text in bare]
            programme = programme._replace(stories=stories)
        yield programme


def in_groups(given: Iterable[Programme]) -> Iterator[Programme]:
    for programme in given:
        done = 0
        for stories in groups(*programme.joined()):
            titles = programme.titles[done : done + len(stories)]
            done += len(stories)
            yield programme._replace(stories=stories, titles=titles)


def _programme(record: dict[str, Any]) -> Programme:
    runs = groupby(record["sentences"], lambda sentence: sentence.get("story"))
    stories = [[sentence["text"] for sentence in run] for _, run in runs]
    titles, kinds = (dict(enumerate(record.get(key, ()))) for key in ("titles", "kinds"))
    language = language_code(record.get("language")) or detect_language([*chain(*stories)])
    own = [
        titles.get(at) if kinds.get(at, "story") == "story" else None for at in range(len(stories))
    ]
    return Programme(record["corpus"], language or "en", stories, own)
