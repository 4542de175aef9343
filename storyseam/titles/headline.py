"""An English clause as a headline: in the present, and in news without its articles."""

import re

from storyseam.titles.grammar import MOST_WORDS
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import Role
from storyseam.titles.word import Word

#: A headline drops its articles, but "a few" is not "few".
_NEED_AN_ARTICLE = frozenset(
    "few third quarter fifth hundred thousand million billion dozen number same".split()  # noqa: SIM905
)
_PLURALS = ("police", "people", "children", "men", "women")
_COPULAS = ("is", "are", "was", "were", "be")
_NO_ACTIONS = ("missing", "willing", "dying", "losing", "winning")
_KEEP_IT_ACTIVE = ("its", "their", "his", "her", "that", "up", "down", "out")


def as_headline(words: list[Word], lexicon: Lexicon, is_news: bool, is_lead: bool) -> list[Word]:
    """What a news story's lead tells has just happened. Later, the past is background."""
    if is_news or len(words) > MOST_WORDS:
        words = _without_articles(words)
    words = _in_the_present(words, lexicon)
    if is_news:
        words = _simple_present(words, lexicon)
    if is_news and is_lead:
        _past_to_present(words, lexicon)
    return words


def _without_articles(words: list[Word]) -> list[Word]:
    """One that follows a noun stays, as in "ten dollars a month", and so does that of "is a"."""
    return [
        word
        for before, word, after in zip([words[0], *words], words, [*words[1:], None], strict=False)
        if word.role != Role.ARTICLE
        or before.is_noun
        or before.text in _COPULAS
        or before.text[-1].isdigit()
        or not (word.text.islower() and after and after.text not in _NEED_AN_ARTICLE)
    ]


def _in_the_present(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """ "has won" is "wins", "has been jailed" is "jailed", and "is to close" is "to close"."""
    at = next((at for at, word in enumerate(words[:-1]) if word.role == Role.AUXILIARY), 0)
    if not at or not words[at - 1].is_noun:
        return words
    if words[at + 1].text.endswith("ly") and words[at + 2 :] and words[at + 2].is_participle:
        adverb = words[at + 1]
        plain = [*words[: at + 1], *words[at + 2 :]]
        present = _in_the_present(plain, lexicon)
        return words if present is plain else [*present[:at], adverb, *present[at:]]
    auxiliary, verb, rest = words[at].text, words[at + 1], words[at + 2 :]
    if auxiliary in ("is", "are") and verb.text == "to":
        return [*words[:at], verb, *rest]
    if auxiliary not in ("has", "have") or not verb.is_participle:
        return words
    if verb.text == "been":
        return [*words[:at], *rest] if rest and rest[0].is_participle else words
    base = lexicon.base_spelling(verb.row)
    if verb.role > Role.VAGUE or not lexicon.gerund[verb.row] or base == "get":
        return words
    verb.text = _third_person(base) if auxiliary == "has" else base
    return [*words[:at], verb, *rest]


def _simple_present(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """In a headline, "are meeting" is "meet", and "is being sued" is "sued"."""
    at = next((at for at, word in enumerate(words[:-2]) if word.role == Role.AUXILIARY), 0)
    if not at or words[at].text not in ("is", "are") or not words[at - 1].is_noun:
        return words
    verb, rest = words[at + 1], words[at + 2 :]
    if verb.text == "being":
        return [*words[:at], *rest] if rest[0].is_participle else words
    if not verb.is_gerund or lexicon.gerund[verb.row] != verb.row or verb.text in _NO_ACTIONS:
        return words
    base = lexicon.base_spelling(verb.row)
    verb.text = _third_person(base) if words[at].text == "is" else base
    return [*words[:at], verb, *rest]


def _past_to_present(words: list[Word], lexicon: Lexicon) -> None:
    """Only for a clause with one verb, and a subject whose number is plain."""
    verbs = [at for at, word in enumerate(words) if word.is_finite or word.role == Role.AUXILIARY]
    if len(verbs) != 1 or not verbs[0]:
        return
    subject, verb = words[: verbs[0]], words[verbs[0]]
    if verb.role > Role.VAGUE or not verb.text.endswith("ed") or not lexicon.gerund[verb.row]:
        return
    after = words[verbs[0] + 1 :][:1]
    if not after or (after[0].role == Role.LINK and after[0].text not in _KEEP_IT_ACTIVE):
        return  # "Women forced into marriage" may be a headline's passive already.
    head = subject[-1]
    if head.is_noun and all(word.role <= Role.VAGUE for word in subject):
        base = lexicon.base_spelling(verb.row)
        inflected = head.text.endswith("s") and lexicon.base[head.row] != head.row
        if inflected or head.text.lower() in _PLURALS:
            verb.text = base
        elif not head.text.endswith("s"):
            verb.text = _third_person(base)


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
