"""Words shared with a real title are not enough: a reader wants a whole phrase that tells them
something. docs/titles.md says how these factors were fitted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyseam.bundled import Arrays
from storyseam.titles.grammar import Form


class Setting(NamedTuple):
    """Where each candidate stands in its story."""

    #: The words before it.
    position: NDArray
    #: How surely some phrase ends where it does.
    ending: NDArray
    opens_vaguely: NDArray
    closes_question: NDArray
    #: A noun, verb or adjective follows it with no pause.
    runs_on: NDArray
    #: How many of a pair's two phrases are one word.
    lone_words: NDArray
    #: Of those, how many are no name.
    lone_plain_words: NDArray
    #: One of a pair is a person, and the other is not.
    person_and_thing: NDArray


def fitness(
    total: Arrays,
    form: NDArray,
    whole: NDArray,
    words: NDArray,
    setting: Setting,
    news: NDArray,
) -> NDArray:
    """Of each candidate. ``news`` runs from 0, for conversation, to 1."""
    content, is_pair = total["content"], form == Form.PAIR
    is_clause, is_noun = form == Form.CLAUSE, form == Form.NOUN
    bare_name = (total["names"] > content - 0.6) & is_noun
    # What each trait adds to the log of the fitness, in conversation and in news.
    traits = [
        (0.82, 0.82, np.log(whole)),
        (0.7, 0.7, np.log(setting.ending)),
        (-0.4, -0.4, setting.runs_on),
        (-1.08, -1.08, total["commas"]),
        (-0.7, -0.7, total["verbs"] * is_noun),
        # A headline says more than a topic does.
        (-0.07, 0.4, np.log(np.maximum(words, 1))),
        (-0.3, 0.3, is_clause),
        (0.45, 0.45, is_clause * np.exp(-setting.position / 30)),
        (-0.49, -0.07, np.log1p(setting.position / 10)),
        # In news, an action that names nobody tells little.
        (0.24, -0.3, form == Form.ACTION),
        (0.58, 0.58, form == Form.QUESTION),
        (0.31, 0.31, setting.closes_question),
        # It should be specific, and to the point.
        (0.86, 0.86, np.log(np.minimum(total["rarity"], 2.6) + 0.05)),
        (0.44, 0.44, total["together"] / content),
        (0.15, 0.15, total["links"] > 0),
        (-0.84, -0.84, total["idle"] / content),
        (-0.7, -0.7, total["common"] / content),
        (-0.54, -0.54, setting.opens_vaguely),
        (-0.37, -0.37, total["unheard of"]),
        # A person is seldom the subject, and one who is named once is often a presenter.
        (-0.35, -0.35, np.minimum(total["persons"], 1)),
        (-0.5, -0.5, np.minimum(total["passing persons"], 1)),
        (-0.2, -0.6, bare_name),
        # "Functions and problems" joins two words, and not two subjects.
        (-0.69, -0.69, is_pair),
        (-0.32, -0.32, setting.lone_words),
        (-1, -1, setting.lone_plain_words),
        (-1.5, -1.5, setting.person_and_thing),
        (-0.29, -0.29, is_pair * (content - total["subject"] + total["common"] + total["once"])),
    ]
    *factors, values = zip(*traits, strict=True)
    in_talk, in_news = np.einsum("ft,tc->fc", factors, values)
    return np.exp(in_talk + news * (in_news - in_talk)) * ~(bare_name & (total["subject"] == 0))


def like_the_house(style: Arrays, form: NDArray, words: NDArray) -> NDArray:
    """A fine-tuned titler knows how long one publisher's titles are, and how often each form."""
    usual, spread = style["house_length"]
    distance = (np.log(np.maximum(words, 1)) - usual) / max(spread, 0.3)
    return np.sqrt(style["house_forms"][form] + 0.05) / (1 + distance**2 / 2)
