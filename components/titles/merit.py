"""What the titler learns to predict: how near a term or a phrase is to the story's real title."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from storyseam.components.titles.titled_stories import Programme
from storyseam.titles import grammar
from storyseam.titles.candidates import Candidates
from storyseam.titles.grammar import Form, Tag
from storyseam.titles.roles import Role, roles
from storyseam.titles.spellings import Mark, Shape
from storyseam.titles.terms import Terms
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights

#: In the F-measure. Above 1, it favours a title that says more.
_RECALL_WEIGHT = 1.3
#: A word such as "of" lengthens a title by this share of a word.
_SMALL_WORD = 0.25
#: What a phrase keeps of its merit when it has another form than the real title.
_OTHER_FORM = 0.7
_ALIKE = {Form.PAIR: Form.NOUN, Form.INDIRECT_QUESTION: Form.QUESTION}


class RealTitles:
    """Of a programme's stories."""

    def __init__(self, programme: Programme, learned: Weights) -> None:
        self._grammar = learned.grammar
        #: Whether each story has one.
        self.given = np.array([bool(title) for title in programme.titles])
        titles = [[title or ""] for title in programme.titles]
        self._tokens = Tokens.of(titles, programme.language, learned.lexicon)

    def have(self, terms: Terms) -> NDArray:
        """Whether each term is in its story's title."""
        return np.isin(_keys(terms.tokens)[terms.first_token], _keys(self._tokens))

    def merit(self, candidates: Candidates) -> NDArray:
        """An F-measure of the terms that each shares with the title, where rare ones count more."""
        terms, at = candidates.terms, candidates.phrases.tokens
        worth = _worth(terms.tokens)[at]
        shared, size = (
            candidates.sums(np.append(0, np.cumsum(values)))
            for values in (worth * terms.at_tokens(self.have(terms))[at], worth)
        )
        real_size = self._tokens.totals(_worth(self._tokens))[candidates.story]
        merit = (1 + _RECALL_WEIGHT) * shared / (size + _RECALL_WEIGHT * real_size)
        if self._tokens.english and len(self._tokens):
            alike = np.array([_ALIKE.get(form, form) for form in range(Form.COUNT)])
            merit *= np.where(
                alike[candidates.form] == self._forms()[candidates.story], 1, _OTHER_FORM
            )
        return np.minimum(merit, 1)

    def habits(self) -> NDArray:
        """[titles, 2]: the log of each one's number of words, and its form."""
        tokens = self._tokens
        forms = self._forms() if tokens.english and len(tokens) else np.full(tokens.stories, -1)
        return np.array([np.log(np.maximum(tokens.sizes, 1)), forms]).T[self.given]

    def _forms(self) -> NDArray:
        tokens = self._tokens
        shapes = np.full(len(tokens), Shape.UNKNOWN)
        _, tags = grammar.read_words(self._grammar, tokens.row, shapes, tokens.mark)
        first = tokens.position == 0
        asks = (first & (tokens.role == Role.ASKING)) | (tokens.mark == Mark.QUESTION)
        signs = [asks, first & (tags[:, Tag.GERUND] > 0.4), tags[:, Tag.FINITE] > 0.25]
        found = [tokens.totals(sign) > 0 for sign in signs]
        return np.select(found, [Form.QUESTION, Form.ACTION, Form.CLAUSE], Form.NOUN)


def house_habits(programmes: Iterable[Programme], learned: Weights) -> dict[str, NDArray]:
    """What ``fitness.like_the_house`` reads."""
    lengths, forms = np.vstack([RealTitles(each, learned).habits() for each in programmes]).T
    shares = [np.mean(forms == _ALIKE.get(form, form)) for form in range(Form.COUNT)]
    return {
        "house_length": np.array([lengths.mean(), lengths.std()]),
        "house_forms": np.array(shares),
    }


def is_title_case(titles: Iterable[str]) -> bool:
    """Whether most titles give every word a capital, but for the small ones."""
    small = roles(None)
    words = ([w for w in title.split()[1:] if w.lower() not in small] for title in titles)
    votes = [all(not word.islower() for word in each) for each in words if each]
    return 3 * sum(votes) > 2 * len(votes)


def _keys(tokens: Tokens) -> NDArray:
    return tokens.story << 32 | tokens.spoken.stem


def _worth(tokens: Tokens) -> NDArray:
    rarity = np.minimum(tokens.lexicon.rarity[tokens.row], 5)
    return np.where(tokens.content, 0.5 + rarity / 10, _SMALL_WORD)
