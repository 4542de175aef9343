"""Each segment's kind, from the model's probabilities for its sentences."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.cut import Cut
from storyseam.options import Limits
from storyseam.scorer import Floats
from storyseam.transcript import KINDS, Kind

#: The model reads no position, so place favours one kind among those that are not stories.
_PLACE_ODDS = 20
#: After a story, a segment of fewer words is a station's name or a sign-off. Of the titled stories
#: in the corpora, hardly any is so short.
_FEWEST_STORY_WORDS = 15
#: A programme's first segment of so many words has twice the odds of being its opening, and the
#: last of being its closing. A shorter one has more, up to the limit, and a long one hardly any.
_END_WORDS, _MOST_END_ODDS = 250, 4


def with_kinds(cut: Cut, scores: Floats, words: NDArray, limits: Limits) -> Cut:
    """Neighbours of one kind that is not a story are joined, unless a limit needs the cut."""
    totals = np.add.reduceat(scores * np.maximum(words, 1)[:, None], [0, *cut.starts])
    totals = _favouring_the_ends(totals)
    if limits.stories or limits.max_words:
        return replace(cut, kinds=_kinds(totals, fewest_words=0))
    kinds = _kinds(totals)
    kept = [i for i, kind in enumerate(kinds[1:]) if kind == "story" or kind != kinds[i]]
    return replace(
        cut,
        starts=[cut.starts[index] for index in kept],
        confidences=[cut.confidences[index] for index in kept],
        kinds=[kinds[0], *(kinds[index + 1] for index in kept)],
    )


def kind_at(totals: Floats, follows_story: bool, is_last: bool) -> Kind:
    """Of one segment of a feed. Unless it is the last, a story is taken to come after it."""
    story = np.eye(len(KINDS))[0] * _FEWEST_STORY_WORDS
    segments = [story] * follows_story + [totals] + [story] * (not is_last)
    return _kinds(np.array(segments))[follows_story]


def _favouring_the_ends(totals: Floats) -> Floats:
    """Each segment keeps its number of words. A feed has no such ends, since it begins anywhere."""
    words, favoured, stories = totals.sum(axis=1), totals.copy(), _are_stories(totals)
    for end, inner, kind in ((0, slice(1, 2), "opening"), (-1, slice(-2, -1), "closing")):
        # Beside an opening or a closing, it is more often a piece of another programme.
        if stories[inner].any():
            favoured[end, KINDS.index(kind)] *= min(1 + _END_WORDS / words[end], _MOST_END_ODDS)
            favoured[end] *= words[end] / favoured[end].sum()
    return favoured


def _are_stories(totals: Floats) -> NDArray:
    return totals[:, 0] >= totals[:, 1:].sum(axis=1)


def _kinds(totals: Floats, fewest_words: int = _FEWEST_STORY_WORDS) -> list[Kind]:
    """``totals`` [segments, kinds] is each kind's expected number of words."""
    stories = _are_stories(totals)
    is_long = totals.sum(axis=1).round() >= fewest_words
    signs_off = stories & ~is_long & (np.cumsum(stories & is_long) > 0)
    # The model took it for a story, so only its place tells what else it is.
    stories, totals = stories & ~signs_off, np.where(signs_off[:, None], 1, totals)
    if not stories.any() and len(totals) == 1:
        return ["story"]  # A lone text is what was asked about, and opens or closes nothing.
    before, after = np.cumsum(stories) > 0, np.cumsum(stories[::-1])[::-1] > 0
    favoured = np.stack([~before, before & after, ~after], axis=-1)
    others = 1 + (totals[:, 1:] * np.where(favoured, _PLACE_ODDS, 1)).argmax(axis=1)
    return [KINDS[number] for number in np.where(stories, 0, others)]
