"""Each story's keywords: its most telling nouns, each with the words that it keeps beside it."""

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.arrays import best_by_group, following, preceding
from storyseam.titles.roles import Role
from storyseam.titles.spellings import Mark, Shape, normal, without_elision
from storyseam.titles.terms import Terms

KEYWORDS = 5
_MOST_WORDS = 3


def keywords(terms: Terms, salience: NDArray) -> list[tuple[str, ...]]:
    tokens, lexicon = terms.tokens, terms.tokens.lexicon
    names = terms.name_shares
    noun = np.maximum(lexicon.noun[terms.row] if tokens.english else 0.3, names)
    # Rare nouns say most about a subject, but one used just once is often a presenter's name.
    worth = np.sqrt(salience) * noun**2 * lexicon.rarity[terms.row] * (1 - 0.7**terms.count)
    usable = (tokens.role == Role.CONTENT) & (tokens.spoken.letters > 1)
    plain = np.flatnonzero(usable[terms.first_token] & ((noun > 0.5) | (not tokens.english)))

    fewer, named = np.minimum(terms.uses, following(terms.uses)), terms.at_tokens(names)
    bound = (terms.together > 1) & (2 * terms.together > fewer)
    if tokens.language != "de":  # There, every noun has a capital.
        name = (named > 0.9) & (tokens.shape == Shape.CAPITAL)
        bound |= name & following(name) & (fewer == 1)
    # "New York" keeps its first word.
    opens = usable | (tokens.content & (named > 0.5))
    bound &= opens & following(usable) & (tokens.mark <= Mark.UNKNOWN)
    bound &= following(terms.at_tokens(noun > 0.25))
    # A term is shown where it is first bound to another, if it mostly is.
    uses = np.flatnonzero(bound | preceding(bound))[::-1]
    shown = terms.first_token.copy()
    mostly = 2 * np.bincount(terms.of_token[uses], minlength=len(shown)) >= terms.count
    shown[terms.of_token[uses]] = uses
    shown = np.where(mostly, shown, terms.first_token)
    best = best_by_group(terms.story[plain], worth[plain], tokens.stories, 3 * KEYWORDS)
    seeds, joins = shown[plain].tolist(), bound.tobytes()
    return [_phrases(terms, [seeds[rank] for rank in ranks], joins) for ranks in best]


def _phrases(terms: Terms, seeds: list[int], bound: bytes) -> tuple[str, ...]:
    found, used, tokens = dict[str, None](), set[int](), terms.tokens
    for seed in seeds:
        if terms.of_token.item(seed) in used:
            continue
        first = last = seed
        while bound[last] and last - first + 1 < _MOST_WORDS:
            last += 1
        while bound[first - 1] and last - first + 1 < _MOST_WORDS:
            first -= 1
        used.update(terms.of_token[first : last + 1].tolist())
        text = normal(tokens.joined(map(tokens.spelling, range(first, last + 1))))
        text = text.removesuffix("'s").rstrip("'") if tokens.english else without_elision(text)
        if text[:1].isalpha():
            found[text] = None
            if len(found) == KEYWORDS:
                break
    return tuple(found)
