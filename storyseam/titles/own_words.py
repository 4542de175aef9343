"""A title, keywords and a summary for each story, taken from its own words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from storyseam.titles.arrays import best_by_group
from storyseam.titles.candidates import FEWEST_WORDS, MOST_WORDS, Candidates
from storyseam.titles.keywords import keywords
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.passages import Passages
from storyseam.titles.spellings import LONGEST_WORD, Shape, spellings_of
from storyseam.titles.terms import Terms
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights
from storyseam.titles.wording import capitalized, in_title_case, title_of, usual_case
from storyseam.words import count_words, join_lines

MAX_CHARACTERS = 80
UNTITLED = "Untitled"
#: Memory stays flat, since so much of a story is read, and so much text at once.
STORY_CHARACTERS, GROUP_CHARACTERS = 15_000, 120_000
#: A sentence and a story cost memory too, however short they are.
_SENTENCE_CHARACTERS, _STORY_CHARACTERS = 10, 200
_TRIED = 12


class Description(NamedTuple):
    title: str
    keywords: tuple[str, ...]
    summary: str


def look_up(sentences: Sequence[str], language: str | None, lexicon: Lexicon) -> None:
    """Remember the words of the first group, so that ``describe`` finds them known."""
    written = " ".join(sentences[: GROUP_CHARACTERS // 100])[:GROUP_CHARACTERS].split()
    spellings = spellings_of(lexicon, language)
    spellings.facts(set(written).difference(spellings))


def describe(
    sentences: Sequence[str],
    starts: Sequence[int],
    fixed: Sequence[str | None],
    language: str | None,
    weights: Weights,
    taken: Iterable[str] = (),
) -> list[Description]:
    """A story keeps its title in ``fixed``. Any other gets one that no story has, nor ``taken``."""
    used: dict[str, Iterator[int]] = {
        title.casefold(): count(2) for title in (*taken, *fixed) if title
    }
    described: list[Description] = []
    for stories in groups(sentences, starts):
        own = fixed[len(described) : len(described) + len(stories)]
        described += _describe_group(Tokens(stories, language, weights.lexicon), own, weights, used)
    return described


def _describe_group(
    tokens: Tokens, fixed: Sequence[str | None], weights: Weights, used: dict[str, Iterator[int]]
) -> Iterator[Description]:
    """``used`` has each title so far, with the numbers that its repeats will get."""
    terms = Terms(tokens)
    salience = terms.salience(weights)
    passages = Passages(terms, salience)
    chosen = passages.for_titles(np.array([title is None for title in fixed]))
    candidates = Candidates(terms, salience, chosen, weights)
    scores = candidates.scores(weights)
    best = best_by_group(candidates.story, scores, tokens.stories, _TRIED)
    found = zip(fixed, keywords(terms, salience), passages.summaries(), strict=True)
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
    group: list[list[str]] = []
    size = 0
    for first, end in pairwise([0, *starts, len(sentences)]):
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
