"""Words shared with a real title are not enough: a reader wants a whole phrase that tells them
something. These factors were set on model-labelled phrases of the train splits, and by reading
titles of the validation splits."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.grammar import Form

#: By form, in conversation and in news.
_FORMS = np.array(
    [
        [1.0, 1.0, 1.05, 1.35, 1.5, 0.5],
        [1.0, 1.5, 0.85, 1.1, 1.15, 0.33],
    ]
)


def fitness(
    total: Mapping[str, NDArray],
    form: NDArray,
    whole: NDArray,
    position: NDArray,
    runs_on: NDArray,
    ends_on_noun: NDArray,
    news: NDArray,
) -> NDArray:
    """Of each candidate. ``news`` runs from 0, for conversation, to 1.

    ``runs_on`` is whether speech goes on after it with no pause.
    """
    content, is_pair, is_clause = total["content"], form == Form.PAIR, form == Form.CLAUSE
    factor = whole ** (0.85 - 0.2 * news) * ((1 - news) * _FORMS[0, form] + news * _FORMS[1, form])
    # A headline says more than a topic does, and comes from the lead.
    factor *= np.minimum(total["rarity"], 2.6) ** (0.3 + 0.45 * news)
    factor *= 1 + (0.4 + 0.6 * is_clause) * news * np.exp(-position / 30)
    factor *= np.where(runs_on, 0.86 * 0.6 ** ((1.3 - ends_on_noun) * is_clause), 1)
    factor *= 1 - 0.4 * total["vague"] / content
    factor *= 0.5 ** (total["idle"] / content) * 0.4 ** total["commas"]
    factor *= np.where((form == Form.ACTION) & (total["vague"] > 0), 0.75, 1)
    # A person is seldom the subject, and one who is named once is often a presenter.
    factor *= np.where(is_pair, 0.5, 0.75) ** np.minimum(total["persons"], 1)
    factor *= 0.6 ** np.minimum(total["passing persons"], 1)
    bare_name = (total["names"] > content - 0.6) & (form == Form.NOUN)
    factor *= np.where(bare_name, (0.85 - 0.3 * news) * (total["subject"] > 0), 1)
    # "Functions and problems" joins two words, and not two subjects.
    return factor * np.where(
        is_pair, 0.7 ** (content - total["subject"] + total["common"] + total["once"]), 1
    )


def like_the_house(style: Mapping[str, NDArray], form: NDArray, words: NDArray) -> NDArray:
    """A fine-tuned titler knows how long one publisher's titles are, and how often each form."""
    usual, spread = style["house_length"]
    distance = (np.log(np.maximum(words, 1)) - usual) / max(spread, 0.3)
    return np.sqrt(style["house_forms"][form] + 0.05) / (1 + distance**2 / 2)
