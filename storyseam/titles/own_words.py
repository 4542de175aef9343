"""A title and keywords for each story, taken from its own words."""

from collections.abc import Sequence
from itertools import islice, pairwise
from textwrap import wrap

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.lexicon import usual_case
from storyseam.titles.phrases import MAX_CHARACTERS, best_runs
from storyseam.titles.tokens import Tokens, core
from storyseam.titles.words import Words

KEYWORDS = 5
UNTITLED = "Untitled"


def describe(tokens: Tokens, starts: Sequence[int]) -> list[tuple[str, tuple[str, ...]]]:
    """Each story's title and keywords. The stories after the first begin at ``starts``.

    A title is one unbroken run of its story's words, so it never joins what the speaker did not.
    """
    words = Words(tokens, starts)
    salience = words.term_salience()
    runs = best_runs(words, words.spread_over_tokens(salience))
    titles = []
    for run, (first, end) in zip(runs, pairwise([0, *starts, None]), strict=True):
        sentences = tokens.sentences[first:end]
        phrase = run and _phrase([tokens.spellings[row] for row in words.rows[run]])
        titles.append(_cased(phrase or _opening(sentences), sentences))
    return list(zip(titles, _keywords(tokens, words, salience), strict=True))


def _phrase(tokens: list[str]) -> str:
    return " ".join([*map(_unquoted, tokens[:-1]), core(tokens[-1])])


def _unquoted(token: str) -> str:
    """A title may hold just one end of a quotation, so neither mark is kept."""
    word = core(token)
    after = token.rpartition(word)[2]
    possessive = word.endswith(("s", "S")) and after in ("'", "\N{RIGHT SINGLE QUOTATION MARK}")
    return word + (after if possessive else "".join(mark for mark in after if mark in ".,;:?!"))


def _opening(sentences: Sequence[str]) -> str:
    """For a story with no phrase to offer, such as "Thank you"."""
    text = " ".join(" ".join(sentences).split())[: 2 * MAX_CHARACTERS]
    return wrap(text, MAX_CHARACTERS)[0] if text else UNTITLED


def _cased(title: str, sentences: Sequence[str]) -> str:
    """The title in sentence case, even where the story has just one case."""
    sample = " ".join(sentences[:10])[:200]
    # Captions in capitals still write "McCAIN", so most letters are enough.
    if sample.islower() or 2 * sum(map(str.isupper, sample)) > len(sample):
        title = usual_case(title)
    # "iPhone" stays as it is.
    return title[0].upper() + title[1:] if title.split()[0].islower() else title


def _keywords(tokens: Tokens, words: Words, salience: NDArray) -> list[tuple[str, ...]]:
    verb, rarity = (words.table[name][words.terms] for name in ("verb", "rarity"))
    stories = words.story[words.terms]
    # Rare nouns say most about a subject, but one used just once is often a presenter's name.
    worth = salience * (1 - verb) * rarity * (1 - 0.7**words.counts)
    order = np.lexsort((-worth, stories))
    ranked = words.rows[words.terms[order]].tolist()
    keywords = []
    for low, high in pairwise([0, *np.bincount(stories, minlength=len(words.firsts)).cumsum()]):
        forms = (tokens.words[row].removesuffix("'s") for row in ranked[low:high])
        usable = (form for form in forms if form[0].isalpha() and len(form) <= MAX_CHARACTERS)
        keywords.append(tuple(islice(usable, KEYWORDS)))
    return keywords
