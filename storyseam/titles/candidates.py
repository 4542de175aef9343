"""The phrases that might title each story, and how good each would be."""

import numpy as np
from numpy.typing import NDArray

from storyseam.titles import networks
from storyseam.titles.arrays import following, preceding, ranked
from storyseam.titles.fitness import Setting, fitness, like_the_house
from storyseam.titles.grammar import MOST_WORDS, Form, Phrases, Tag, find_phrases
from storyseam.titles.plain_grammar import find_plain_phrases
from storyseam.titles.roles import Role
from storyseam.titles.spellings import Mark
from storyseam.titles.terms import Terms
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights

#: Of each story, the phrases that are weighed, and the short noun phrases that are paired.
_PHRASES, _PAIRED = 36, 5
_LEAST_WHOLE = 0.15
#: A story is about a name when it comes this often.
_NAME_USES = 3
#: A word of less rarity is in over one story of forty.
_COMMON = 3.7
_UNLEARNED = 5
#: With less, a fluent clause of background would beat the story's subject.
_MERIT_POWER = 2.55


class Candidates:
    """Arrays are by candidate. Each is one or, for a pair, two spans of ``phrases.tokens``."""

    def __init__(self, terms: Terms, salience: NDArray, chosen: NDArray, weights: Weights) -> None:
        self.terms, tokens = terms, terms.tokens
        self.phrases = phrases = _phrases(tokens, chosen, weights)
        at, tags = phrases.tokens, phrases.tags
        role, content = tokens.role[at], tokens.content[at]
        self._salience = own = terms.at_tokens(salience)[at]
        self._expected = np.bincount(terms.story, salience, tokens.stories)
        rarity = tokens.lexicon.rarity[tokens.row[at]] * content
        count, together = terms.uses[at], terms.together[at]
        #: What is summed over a candidate's words. The last ``_UNLEARNED`` are for ``fitness``.
        self._values = {
            "words": role != Role.SILENT,
            "articles": role == Role.ARTICLE,
            "content": content,
            "vague": role == Role.VAGUE,
            "auxiliaries": role == Role.AUXILIARY,
            "you": role == Role.YOU,
            "salience": own,
            "telling": own * rarity / 4,
            "rarity": rarity / 8,
            "idle": content & (own < 0.05),
            "once": count == 1,
            "subject": count >= _NAME_USES,
            "together": np.log1p(together) * (together > 1),
            "nouns": tags[:, Tag.NOUN],
            "names": tags[:, Tag.NAME] * content,
            "persons": tags[:, Tag.PERSON] * content,
            "commas": phrases.marks == Mark.COMMA,
            "quotes": phrases.marks == Mark.QUOTE,
            "passing persons": tags[:, Tag.PERSON] * (count == 1) * (own < 0.25),
            "common": content & (rarity < _COMMON),
            "links": role == Role.LINK,
            "verbs": tags[:, Tag.FINITE],
            "unheard of": (tokens.row[at] >= tokens.lexicon.words) & (count == 1) & tokens.english,
        }
        columns = np.array([*self._values.values()], np.float32)
        self._totals = np.zeros((len(at) + 1, len(columns)), np.float32)
        np.cumsum(columns.T, axis=0, out=self._totals[1:])

        runs = self._likely_runs()
        first, second = self._pairs(runs)
        singles = runs[phrases.lasts[runs] > phrases.firsts[runs]]
        one, none = np.append(singles, first), np.zeros(len(singles), np.intp)
        #: [4, candidates]: the start and end of each span. The second is empty but in a pair.
        self.spans = np.array(
            [
                phrases.firsts[one],
                phrases.lasts[one] + 1,
                np.append(none, phrases.firsts[second]),
                np.append(none, phrases.lasts[second] + 1),
            ]
        )
        self.form = np.append(phrases.forms[singles], np.full(len(first), Form.PAIR))
        self.whole = phrases.whole[one] * np.append(none + 1, phrases.whole[second])
        self.story = tokens.story[at[self.spans[0]]]
        self.news = terms.news()[self.story]
        self._sums = self.sums(self._totals)
        #: Each of ``_values``, summed.
        self.total = dict(zip(self._values, self._sums.T, strict=True))
        self.words = self.total["words"] - self.total["articles"] * (self.form == Form.CLAUSE)
        self.words += self.form == Form.PAIR

    def sums(self, totals: NDArray) -> NDArray:
        """Each candidate's sum of some value, from the totals before each token and after all."""
        first, end, second, second_end = (totals.take(span, axis=0) for span in self.spans)
        return end - first + second_end - second

    def scores(self, weights: Weights) -> NDArray:
        """How like the story's real title each is expected to be, if it is also fit to print."""
        style = weights.style
        merit = networks.run("phrases", style, features=self.features())["merit"]
        commas = self.total["commas"] - (self.phrases.marks[self._last()] == Mark.COMMA)
        total = self.total | {"commas": commas}
        fit = fitness(total, self.form, self.whole, self.words, self._setting(), self.news)
        if "house_forms" in style:
            fit *= like_the_house(style, self.form, self.words)
        return merit**_MERIT_POWER * fit

    def features(self) -> NDArray:
        terms, tokens, phrases = self.terms, self.terms.tokens, self.phrases
        first, last = self.spans[0], self._last()
        token, own, total = phrases.tokens[first], self._salience, self.total
        role = tokens.role[phrases.tokens]
        pause = preceding(phrases.marks, Mark.STOP)
        pause = np.where(preceding(role == Role.ARTICLE), preceding(pause, Mark.STOP), pause)
        expected = self._expected[self.story]
        columns = [
            *(self.form == form for form in range(Form.COUNT)),
            self.whole,
            np.log(np.maximum(self.words, 1)),
            6 * total["salience"] / (total["content"] + expected),
            total["salience"] / expected,
            total["salience"] / total["content"],
            np.log(expected),
            own[first],
            own[last],
            preceding(own)[first],
            following(own)[last],
            np.log1p(tokens.position[token] / 10),
            terms.in_question[token],
            tokens.spoken.cued[token],
            pause[first] >= Mark.STOP,
            pause[first] >= Mark.COMMA,
            phrases.marks[last] >= Mark.STOP,
            phrases.marks[last] >= Mark.COMMA,
            phrases.tags[last, Tag.NOUN],
        ]
        parts = [
            np.array(columns, np.float32).T,
            self._sums[:, :-_UNLEARNED] / 3,
            terms.story_features[self.story],
        ]
        return np.hstack([*parts, phrases.states[first] / 8, phrases.states[last] / 8])

    def _setting(self) -> Setting:
        phrases, tokens, last = self.phrases, self.terms.tokens, self._last()
        first, mark = phrases.tokens[self.spans[0]], phrases.marks[last]
        before_content = following(tokens.content[phrases.tokens])[last]
        is_lone = self.spans[1::2] - self.spans[::2] == 1
        heads = phrases.tags[self.spans[1::2] - 1] > 0.5
        persons = heads[..., Tag.PERSON]
        return Setting(
            position=tokens.position[first],
            ending=phrases.tags[last, Tag.ENDS],
            opens_vaguely=tokens.role[first] == Role.VAGUE,
            closes_question=mark == Mark.QUESTION,
            runs_on=before_content & (mark < Mark.COMMA),
            lone_words=is_lone.sum(axis=0),
            lone_plain_words=(is_lone & ~heads[..., Tag.NAME]).sum(axis=0),
            person_and_thing=(persons[0] != persons[1]) & (self.form == Form.PAIR),
        )

    def _last(self) -> NDArray:
        return np.where(self.spans[3] > 0, self.spans[3], self.spans[1]) - 1

    def _likely_runs(self) -> NDArray:
        phrases, tokens = self.phrases, self.terms.tokens
        at, firsts, lasts = phrases.tokens, phrases.firsts, phrases.lasts
        # A run that has a term twice is often a false start.
        earlier = self.terms.earlier[at]
        repeats = np.maximum.accumulate(earlier)[lasts] >= at[firsts]
        row = tokens.row[at[firsts]]
        gerund = tokens.lexicon.gerund[row]
        # "Features related to speed" is not about featuring.
        is_described = following(phrases.tags[:, Tag.PARTICIPLE] > 0.5)[firsts]
        is_described &= tokens.role[at[firsts]] == Role.CONTENT
        is_noun = ((phrases.tags[firsts, Tag.NOUN] > 0.5) | is_described) & (gerund != row)
        no_gerund = (phrases.forms == Form.ACTION) & ((gerund == 0) | is_noun)
        runs = np.flatnonzero((phrases.whole > _LEAST_WHOLE) & ~repeats & ~no_gerund)
        sums = self._totals[lasts[runs] + 1] - self._totals[firsts[runs]]
        total = dict(zip(self._values, sums.T, strict=True))
        dropped = (total["articles"] + total["auxiliaries"]) * (phrases.forms[runs] == Form.CLAUSE)
        fits = (total["words"] - dropped <= MOST_WORDS) & (total["content"] > total["vague"])
        promise = total["salience"] / (total["content"] + 4) * np.sqrt(phrases.whole[runs]) * fits
        promise *= 1 + (phrases.forms[runs] == Form.CLAUSE)
        order, rank = ranked(tokens.story[at[firsts[runs]]], promise)
        return runs[order[(rank < _PHRASES) & fits[order]]]

    def _pairs(self, runs: NDArray) -> tuple[NDArray, NDArray]:
        """Of ``runs``, which are in order of promise: short noun phrases that share no term."""
        phrases, terms = self.phrases, self.terms
        sizes = phrases.lasts[runs] - phrases.firsts[runs] + 1
        places = np.minimum(phrases.firsts[runs, None] + np.arange(3), phrases.lasts[runs, None])
        words = terms.of_token[phrases.tokens[places]]
        short = (phrases.forms[runs] == Form.NOUN) & (sizes <= 3) & (words.min(axis=1) >= 0)
        short &= terms.tokens.english
        short[short] = _first_of_each(words[short] @ [1 << 40, 1 << 20, 1])
        runs, words = runs[short], words[short]
        story = terms.story[words[:, 0]]
        rank = np.arange(len(runs)) - np.searchsorted(story, story)
        left = np.searchsorted(story, story, "right") - np.arange(len(runs))
        one, gap = np.nonzero(np.arange(1, _PAIRED) < np.minimum(left, _PAIRED - rank)[:, None])
        other = one + gap + 1
        apart = (words[one, :, None] != words[other, None, :]).all(axis=(1, 2))
        return runs[one[apart]], runs[other[apart]]


def _first_of_each(keys: NDArray) -> NDArray:
    first = np.zeros(len(keys), bool)
    first[np.unique(keys, return_index=True)[1]] = True
    return first


def _phrases(tokens: Tokens, chosen: NDArray, weights: Weights) -> Phrases:
    marks = tokens.mark[chosen]
    cut = (following(chosen) != chosen + 1) & (marks < Mark.STOP)
    marks[cut] = Mark.STOP
    if tokens.english:
        # No phrase reaches the edge of a passage that was cut out of a longer sentence.
        inside = (preceding(chosen) != chosen - 1) & (tokens.mark[chosen - 1] < Mark.STOP)
        roles = np.where(cut | inside, np.int8(Role.CHATTER), tokens.role[chosen])
        rows, shapes = tokens.row[chosen], tokens.shape[chosen]
        return find_phrases(weights.grammar, chosen, rows, shapes, roles, marks)
    return find_plain_phrases(tokens, chosen, marks, weights.grammar["vectors"].shape[1])
