"""Which of a story's words its title is likely to have. A term is one stem in one story."""

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.arrays import changes, following, preceding
from storyseam.titles.grammar import word_vectors
from storyseam.titles.layers import dense, relu, sigmoid
from storyseam.titles.roles import CUES, Role
from storyseam.titles.spellings import Mark, Shape
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights

#: The words at either end of a story that count as its start and its end.
_EDGE_WORDS = 50
_CUE_REACH = 6
#: The low bits of a key that is sorted hold its token.
_TOKEN_BITS = 22


class Terms:
    """An array has an entry for each term, unless its comment says otherwise."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        stems, self._uses = _sorted(tokens.stem, np.flatnonzero(tokens.content))
        uses, new_stem = self._uses, changes(stems)
        opens = new_stem | changes(tokens.story[uses])
        self._starts = np.flatnonzero(opens)
        self.count = np.diff(self._starts, append=len(uses))
        self.first_token = uses[self._starts]
        self.story, self.row = tokens.story[self.first_token], tokens.row[self.first_token]
        self._is_new = new_stem[self._starts]

        #: For each token: its term, and the last token before it that had the same; or -1.
        self.of_token, self.earlier = np.full((2, len(tokens)), -1)
        self.of_token[uses] = np.cumsum(opens) - 1
        self.earlier[uses] = np.where(opens, -1, preceding(uses))

        joined = tokens.content & following(tokens.content) & (tokens.mark <= Mark.UNKNOWN.value)
        pair = self.of_token * len(self.count) + following(self.of_token)
        keys, pairs = _sorted(pair, np.flatnonzero(joined))
        counts = np.diff(np.flatnonzero(changes(keys)), append=len(keys))
        #: For each token, how often its story has it and the next together.
        self.together = np.zeros(len(tokens), np.intp)
        self.together[pairs] = np.repeat(counts, counts)

        ends = tokens.mark >= Mark.STOP.value
        #: For each token.
        self.in_question = (tokens.mark[ends] == Mark.QUESTION.value)[np.cumsum(ends) - ends]
        cues = np.cumsum(tokens.where(*CUES))
        #: For each token, whether it comes soon after a word such as "about".
        self.cued = cues > np.append(np.zeros(_CUE_REACH, int), cues)[: len(cues)]
        #: [stories, features]: what kind of talk each story is.
        self.story_features = _story_features(tokens)
        #: The terms that are weighed. A word that comes once, and late, is in few titles.
        self.likely = np.flatnonzero(
            (self.count > 1) | (tokens.position[self.first_token] < 3 * _EDGE_WORDS)
        )

    def salience(self, weights: Weights) -> NDArray:
        """The probability that the story's title has each term."""
        style, rows = weights.style, self.row[self.likely]
        hidden = dense(style, "term_features", self.features())
        hidden += dense(style, "term_word", word_vectors(weights.grammar, rows))
        hidden = relu(dense(style, "term_hidden", relu(hidden)))
        salience = np.full(len(self.count), 0.002, np.float32)
        salience[self.likely] = sigmoid(dense(style, "term_output", hidden)[:, 0])
        return salience

    def at_tokens(self, values: NDArray) -> NDArray:
        """Each term's value at each of its tokens, and 0 at all others."""
        return np.append(values, values.dtype.type(0))[self.of_token]

    def news(self) -> NDArray:
        """For each story, from 0 to 1. News has little chatter, and seldom says "you" or "we"."""
        _, _, in_lead, you, _, all_around, *_ = self.story_features.T
        # One story alone says little of the programme.
        addresses = (you.sum() + 2) / (len(you) + 3)
        return np.clip((1.6 - 0.4 * in_lead - 0.6 * all_around - 0.6 * addresses) / 0.3, 0, 1)

    def name_shares(self) -> NDArray:
        """How often each term has a capital where a sentence needs none."""
        tokens = self.tokens
        inside = preceding(tokens.mark < Mark.BREAK.value) & (tokens.shape != Shape.UNKNOWN.value)
        capital = inside & (tokens.shape != Shape.LOWER.value)
        return self._sum(capital) / np.maximum(self._sum(inside), 1)

    def features(self) -> NDArray:
        """[likely terms, features]"""
        tokens, first, position = self.tokens, self.first_token, self.tokens.position
        early, repeated = position < 2 * _EDGE_WORDS, self.together > 1
        link, article = tokens.role == Role.LINK.value, tokens.role == Role.ARTICLE.value
        at_end = self._sum(tokens.spread(tokens.sizes) - position <= _EDGE_WORDS)
        stem = np.cumsum(self._is_new) - 1
        has_before = ~self._is_new & (preceding(self.story) == self.story - 1)
        sentence = tokens.sentence[first] - tokens.sentence_edges[self.story]
        counts = [
            self.count,
            self._sum(position < _EDGE_WORDS),
            self._sum(early),
            self._sum(early & self.in_question),
            self._sum(early & self.cued),
            self._sum(self.in_question),
            self._sum(tokens.mark >= Mark.COMMA.value),
            self._sum(preceding(link | (article & preceding(link)))),
            self._sum(repeated | preceding(repeated)),
            preceding(self.count) * has_before,
            preceding(at_end) * has_before,
            following(self.count * has_before),
            (np.bincount(stem, self.count)[stem] - self.count) * 300 / (len(tokens) + 1000),
            position[first] / 10,
            np.minimum(sentence, 20) * tokens.punctuated[self.story],
            tokens.letters[first] / 4,
        ]
        others = [
            tokens.lexicon.rarity[self.row] / 4,
            tokens.lexicon.noun[self.row],
            self.name_shares(),
            tokens.role[first] == Role.VAGUE.value,
            position[self._uses[self._starts + self.count - 1]] / tokens.sizes[self.story],
            3 * (np.bincount(stem)[stem] - 1) / (tokens.stories + 1),
            self._is_new,
        ]
        columns = np.array([*counts, *others], np.float32)[:, self.likely]
        np.log1p(columns[: len(counts)], out=columns[: len(counts)])
        return np.hstack([columns.T, self.story_features[self.story[self.likely]]])

    def _sum(self, found: NDArray) -> NDArray:
        """How many of each term's tokens are among these."""
        return np.bincount(self.of_token[found & self.tokens.content], minlength=len(self.count))


def _sorted(keys: NDArray, tokens: NDArray) -> tuple[NDArray, NDArray]:
    """These tokens' keys, and the tokens, by key and then in their own order."""
    both = np.sort(keys[tokens].astype(np.int64) << _TOKEN_BITS | tokens)
    return both >> _TOKEN_BITS, both & ((1 << _TOKEN_BITS) - 1)


def _story_features(tokens: Tokens) -> NDArray:
    sizes, early = np.maximum(tokens.sizes, 1), tokens.position < 2 * _EDGE_WORDS
    chatter, you = tokens.role >= Role.YOU.value, tokens.role == Role.YOU.value
    columns = [
        np.log(sizes / 200),
        5 * tokens.totals(chatter) / sizes,
        5 * tokens.totals(chatter & early) / np.minimum(sizes, 2 * _EDGE_WORDS),
        np.log1p(tokens.totals(you & early)),
        tokens.totals((tokens.mark == Mark.QUESTION.value) & early) > 0,
        np.full(tokens.stories, 5 * np.count_nonzero(chatter) / max(len(tokens), 1)),
        tokens.punctuated,
        np.full(tokens.stories, tokens.english),
    ]
    return np.array(columns, np.float32).T
