"""Which of a story's words its title is likely to have. A term is one stem in one story."""

import numpy as np
from numpy.typing import NDArray

from storyseam.titles import networks
from storyseam.titles.arrays import changes, following, preceding, run_lengths, sorted_with
from storyseam.titles.roles import Role
from storyseam.titles.spellings import Mark, Shape
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights

#: The words at either end of a story that count as its start and its end.
_EDGE_WORDS = 50


class Terms:
    """An array has an entry for each term, unless its comment says otherwise."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._uses = uses = tokens.spoken.by_stem
        new_stem = tokens.spoken.opens_stem
        opens = new_stem | changes(tokens.story[uses])
        self._starts = np.flatnonzero(opens)
        self.count = run_lengths(self._starts, len(uses))
        self.first_token = uses[self._starts]
        self.story, self.row = tokens.story[self.first_token], tokens.row[self.first_token]
        self._is_new = new_stem[self._starts]

        #: For each token: its term, and the last token before it that had the same; or -1.
        self.of_token, self.earlier = np.full((2, len(tokens)), -1)
        self.of_token[uses] = np.cumsum(opens) - 1
        self.earlier[uses] = np.where(opens, -1, preceding(uses))

        joined = tokens.content & following(tokens.content) & (tokens.mark <= Mark.UNKNOWN)
        pair = self.of_token * len(self.count) + following(self.of_token)
        keys, pairs = sorted_with(pair, np.flatnonzero(joined))
        counts = run_lengths(np.flatnonzero(changes(keys)), len(keys))
        #: For each token, how often its story has it and the next together.
        self.together = np.zeros(len(tokens), np.intp)
        self.together[pairs] = np.repeat(counts, counts)

        ends = tokens.mark >= Mark.STOP
        #: For each token.
        self.in_question = (tokens.mark[ends] == Mark.QUESTION)[np.cumsum(ends) - ends]
        inside = preceding(tokens.mark < Mark.BREAK) & (tokens.shape != Shape.UNKNOWN)
        insides, capitals = self._sums(inside, inside & (tokens.shape != Shape.LOWER))
        #: How often each has a capital where a sentence needs none.
        self.name_shares = capitals / np.maximum(insides, 1)
        #: For each token, how often its story has its term.
        self.uses = self.at_tokens(self.count)
        #: [stories, features]: what kind of talk each story is.
        self.story_features = _story_features(tokens)
        #: The terms that are weighed. A word that comes once, and late, is in few titles.
        self.likely = np.flatnonzero(
            (self.count > 1) | (tokens.position[self.first_token] < 3 * _EDGE_WORDS)
        )

    def salience(self, weights: Weights) -> NDArray:
        """The probability that the story's title has each term."""
        learned, rows = {**weights.grammar, **weights.style}, self.row[self.likely]
        found = networks.run("terms", learned, rows=rows, features=self.features().T)
        salience = np.full(len(self.count), 0.002, np.float32)
        salience[self.likely] = found["salience"]
        return salience

    def at_tokens(self, values: NDArray) -> NDArray:
        """Each term's value at each of its tokens, and 0 at all others."""
        return np.concatenate([values, np.zeros(1, values.dtype)])[self.of_token]

    def news(self) -> NDArray:
        """For each story, from 0 to 1. News has little chatter, and seldom says "you" or "we"."""
        _, _, in_lead, you, _, all_around, *_ = self.story_features.T
        # One story alone says little of the programme.
        addresses = (you.sum() + 2) / (len(you) + 3)
        # Nor do a few words of chatter, in a text of a sentence or two.
        chatter = (0.4 * in_lead + 0.6 * all_around) * len(self.tokens) / (len(self.tokens) + 10)
        return np.clip((1.6 - chatter - 0.6 * addresses) / 0.3, 0, 1)

    def features(self) -> NDArray:
        """[likely terms, features]"""
        tokens, position, likely = self.tokens, self.tokens.position, self.likely
        first, story, row = self.first_token[likely], self.story[likely], self.row[likely]
        early, repeated = position < 2 * _EDGE_WORDS, self.together > 1
        link, article = tokens.role == Role.LINK, tokens.role == Role.ARTICLE
        *sums, at_end = self._sums(
            position < _EDGE_WORDS,
            early,
            early & self.in_question,
            early & tokens.spoken.cued,
            self.in_question,
            tokens.mark >= Mark.COMMA,
            preceding(link | (article & preceding(link))),
            repeated | preceding(repeated),
            tokens.spread(tokens.sizes) - position <= _EDGE_WORDS,
        )
        stem = self._is_new.cumsum() - 1
        has_before = ~self._is_new & (preceding(self.story) == self.story - 1)
        count, own_stem = self.count[likely], stem[likely]
        sentence = tokens.sentence[first] - tokens.sentence_edges[story]
        counts = [
            count,
            *(each[likely] for each in sums),
            (preceding(self.count) * has_before)[likely],
            (preceding(at_end) * has_before)[likely],
            following(self.count * has_before)[likely],
            (np.bincount(stem, self.count)[own_stem] - count) * (300 / (len(tokens) + 1000)),
            position[first] / 10,
            np.minimum(sentence, 20) * tokens.punctuated[story],
            tokens.spoken.letters[first] / 4,
        ]
        others = [
            tokens.lexicon.rarity[row] / 4,
            tokens.lexicon.noun[row],
            self.name_shares[likely],
            tokens.role[first] == Role.VAGUE,
            position[self._uses[self._starts[likely] + count - 1]] / tokens.sizes[story],
            (np.bincount(stem)[own_stem] - 1) * (3 / (tokens.stories + 1)),
            self._is_new[likely],
            *self.story_features.T.take(story, axis=1),
        ]
        columns = np.array([*counts, *others], np.float32)
        np.log1p(columns[: len(counts)], out=columns[: len(counts)])
        return columns.T

    def _sums(self, *found: NDArray) -> NDArray:
        """For each of ``found``, how many of each term's tokens it has."""
        totals = np.zeros((len(found), len(self._uses) + 1), np.int32)
        np.array(found).take(self._uses, axis=1).cumsum(axis=1, dtype=np.int32, out=totals[:, 1:])
        edges = totals.take(np.append(self._starts, len(self._uses)), axis=1)
        return edges[:, 1:] - edges[:, :-1]


def _story_features(tokens: Tokens) -> NDArray:
    sizes, early = np.maximum(tokens.sizes, 1), tokens.position < 2 * _EDGE_WORDS
    chatter, you = tokens.role >= Role.YOU, tokens.role == Role.YOU
    asks = tokens.mark == Mark.QUESTION
    chats, early_chats, yous, questions = tokens.totals(
        [chatter, chatter & early, you & early, asks & early]
    )
    columns = [
        np.log(sizes / 200),
        5 * chats / sizes,
        5 * early_chats / np.minimum(sizes, 2 * _EDGE_WORDS),
        np.log1p(yous),
        questions > 0,
        np.full(tokens.stories, 5 * chats.sum() / max(len(tokens), 1)),
        tokens.punctuated,
        np.full(tokens.stories, tokens.english),
    ]
    return np.array(columns, np.float32).T
