"""A title, keywords and a summary for each story, taken from its own words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from storyseam.titles.arrays import best_by_group
from storyseam.titles.candidates import Candidates
from storyseam.titles.grammar import FEWEST_WORDS, MOST_WORDS
from storyseam.titles.keywords import keywords
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.passages import Passages
from storyseam.titles.spellings import LONGEST_WORD, Shape
from storyseam.titles.spoken import Spoken
from storyseam.titles.terms import Terms
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights
from storyseam.titles.wording import capitalized, in_title_case, title_of, usual_case
from storyseam.two_cores import Job
from storyseam.words import count_words, join_lines

MAX_CHARACTERS = 80
UNTITLED = "Untitled"
#: Memory stays flat, since so much text is read at once and, if there is more, so much of a story.
STORY_CHARACTERS, GROUP_CHARACTERS = 15_000, 120_000
#: A sentence and a story cost memory too, however short they are.
_SENTENCE_CHARACTERS, _STORY_CHARACTERS = 10, 200
_TRIED = 12


class Description(NamedTuple):
    title: str
    keywords: tuple[str, ...]
    summary: str


def read_ahead(sentences: Sequence[str], language: str | None, lexicon: Lexicon) -> Spoken | None:
    """For ``describe``. A long transcript is read in groups, which need the boundaries."""
    return Spoken(sentences, language, lexicon) if _is_one_group(sentences, 1) else None


def describe(
    sentences: Sequence[str],
    starts: Sequence[int],
    fixed: Sequence[str | None],
    language: str | None,
    weights: Weights,
    taken: Iterable[str] = (),
    spoken: Spoken | None = None,
) -> list[Description]:
    """A story keeps its title in ``fixed``. Any other gets one that no story has, nor ``taken``."""
    used: dict[str, Iterator[int]] = {
        title.casefold(): count(2) for title in (*taken, *fixed) if title
    }
    if spoken and _is_one_group(sentences, len(fixed)):
        sizes = [end - first for first, end in pairwise([0, *starts, len(sentences)])]
        return list(_describe_group(Tokens(spoken, sizes), fixed, weights, used))
    described: list[Description] = []
    for stories in groups(sentences, starts):
        own = fixed[len(described) : len(described) + len(stories)]
        tokens = Tokens.of(stories, language, weights.lexicon)
        described += _describe_group(tokens, own, weights, used)
    return described


def _describe_group(
    tokens: Tokens, fixed: Sequence[str | None], weights: Weights, used: dict[str, Iterator[int]]
) -> Iterator[Description]:
    """``used`` has each title so far, with the numbers that its repeats will get."""
    terms = Terms(tokens)
    salience = terms.salience(weights)
    passages = Passages(terms, salience)
    chosen = passages.for_titles(np.array([title is None for title in fixed]))
    # The second thread finds these while this one runs the grammar's networks.
    beside_titles = Job(lambda: (keywords(terms, salience), passages.summaries())).offer()
    candidates = Candidates(terms, salience, chosen, weights)
    found = zip(fixed, *beside_titles(), strict=True)
    scores = candidates.scores(weights)
    best = best_by_group(candidates.story, scores, tokens.stories, _TRIED)
    for story, (title, words, summary) in enumerate(found):
        if title is None:
            offered = (title_of(candidates, at) for at in best[story] if scores[at] > 0)
            fit = (text for text in offered if _fits(text) and text.casefold() not in used)
            title = next(fit, None) or _last_resort(tokens, story)
            if weights.title_case and tokens.english:
                title = in_title_case(title)
            if title.casefold() in used:
                title = f"{title} ({next(used[title.casefold()])})"
            used[title.casefold()] = count(2)
        yield Description(title, words, summary)


def groups(sentences: Sequence[str], starts: Sequence[int]) -> Iterator[list[list[str]]]:
    """What is read of each story, some stories at a time."""
    spans = pairwise([0, *starts, len(sentences)])
    if _is_one_group(sentences, len(starts) + 1):
        yield [list(sentences[first:end]) for first, end in spans]
        return
    group: list[list[str]] = []
    size = 0
    for first, end in spans:
        story, room = [], STORY_CHARACTERS
        for text in sentences[first : min(end, first + room // _SENTENCE_CHARACTERS)]:
            story.append(text[:room])
            if (room := room - len(text) - _SENTENCE_CHARACTERS) <= 0:
                break
        if size >= GROUP_CHARACTERS:
            yield group
            group, size = [], 0
        group.append(story)
        size += STORY_CHARACTERS - max(room, 0) + _STORY_CHARACTERS
    yield group


def _is_one_group(sentences: Sequence[str], stories: int) -> bool:
    size = _SENTENCE_CHARACTERS * len(sentences) + _STORY_CHARACTERS * stories
    return size <= GROUP_CHARACTERS and size + sum(map(len, sentences)) <= GROUP_CHARACTERS


def _fits(title: str) -> bool:
    return len(title) <= MAX_CHARACTERS and FEWEST_WORDS <= count_words(title) <= MOST_WORDS


def _last_resort(tokens: Tokens, story: int) -> str:
    """For a story with no phrase to offer, such as "Thank you": its first words."""
    first, end = tokens.edges[story : story + 2].tolist()
    content = (first + np.flatnonzero(tokens.content[first:end])).tolist()
    near = [token for token in content if token < content[0] + MOST_WORDS // 2 + 1]
    span = range(near[0], near[-1] + 1) if len(near) > 1 else range(first, min(end, first + 4))
    words = []
    for token in span:
        text = "".join(filter(str.isprintable, tokens.spelling(token)[:LONGEST_WORD]))
        if tokens.shape[token] == Shape.UNKNOWN:
            text = usual_case(text, False, tokens.lexicon) if tokens.english else text.lower()
        words += text.split()
    while len(words) > 1 and not _fits(join_lines(words)):
        words.pop()
    return capitalized(join_lines(words)) or UNTITLED
