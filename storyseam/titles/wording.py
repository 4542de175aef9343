"""A candidate as a title: a clause as a headline, an action as "Moving to…", in ordinary case."""

import re
from dataclasses import dataclass

from storyseam.titles.candidates import Candidates
from storyseam.titles.grammar import MOST_WORDS, Form, Tag
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import Role, roles
from storyseam.titles.spellings import Mark, Shape, normal

#: A headline drops its articles, but "a few" is not "few".
_NEED_AN_ARTICLE = frozenset(
    "few third quarter fifth hundred thousand million billion dozen number same".split()  # noqa: SIM905
)
_KEPT_TAGS = (Tag.NOUN, Tag.PARTICIPLE, Tag.FINITE, Tag.GERUND)
#: What a news story tells this early has just happened. Later, the past is background.
_LEAD_WORDS = 30
_PLURALS = ("police", "people", "children", "men", "women")
_COPULAS = ("is", "are", "was", "were", "be")
_NO_ACTIONS = ("missing", "willing", "dying", "losing", "winning")
_CLOSE_A_QUESTION = ("do", "mean", "is", "are", "be", "like", "for", "from", "about", "with", "to")
_SMALL_ROLES = (Role.LINK, Role.ARTICLE)


@dataclass(slots=True)
class _Word:
    text: str
    role: int = Role.LINK
    row: int = 0
    is_noun: bool = False
    is_participle: bool = False
    is_finite: bool = False
    is_gerund: bool = False


def title_of(candidates: Candidates, index: int) -> str:
    first, end, second, second_end = candidates.spans[:, index].tolist()
    form, tokens = candidates.form.item(index), candidates.terms.tokens
    words = _words(candidates, first, end)
    if form in (Form.QUESTION, Form.INDIRECT_QUESTION):
        aside = candidates.phrases.marks[first - 1] == Mark.COMMA
        form, words = _plainer(form, words, aside, tokens.lexicon)
    if form == Form.PAIR:
        words += [_Word("and"), *_words(candidates, second, second_end)]
    elif form == Form.ACTION:
        words[0].text = tokens.lexicon.spellings[tokens.lexicon.gerund[words[0].row]]
    elif form == Form.CLAUSE and tokens.english:
        is_news = candidates.news[index] > 0.5
        if is_news or len(words) > MOST_WORDS:
            words = _without_articles(words)
        words = _in_the_present(words, tokens.lexicon)
        if is_news:
            words = _simple_present(words, tokens.lexicon)
        if is_news and tokens.position[candidates.phrases.tokens[first]] < _LEAD_WORDS:
            _past_to_present(words, tokens.lexicon)
    elif form == Form.QUESTION:
        words += _end_of_question(candidates, end)
    title = tokens.joined(word.text for word in words)
    marks = candidates.phrases.marks
    asked = marks[first - 1] >= Mark.COMMA and marks[end - 1] == Mark.QUESTION
    asks = form == Form.QUESTION or (form == Form.INDIRECT_QUESTION and asked)
    return capitalized(title) + "?" * bool(asks)


def capitalized(title: str) -> str:
    """ "iPhone" stays as it is."""
    return title if title[1:2].isupper() else title[:1].upper() + title[1:]


def in_title_case(title: str) -> str:
    """For a house that writes "Floods Close the Valley Road"."""
    listed = roles(None)
    return " ".join(
        word if listed.get(word) in _SMALL_ROLES and len(word) < 5 else capitalized(word)
        for word in title.split(" ")
    )


def usual_case(spelling: str, is_name: bool, lexicon: Lexicon) -> str:
    """Of an English word from text that has just one case."""
    word = normal(spelling)
    stem, ending = (word[:-2], "'s") if word.endswith("'s") else (word, "")
    usual = lexicon.usual_spelling(stem)
    if usual and not usual.islower():
        return usual + ending
    if re.fullmatch(r"(?:[a-z]\.)+", stem) or (
        is_name and re.fullmatch(r"[^aeiouy\d]+|[xvi]+i", stem)
    ):
        return stem.upper() + ending
    return "-".join(map(capitalized, word.split("-"))) if is_name else word


def _words(candidates: Candidates, first: int, end: int) -> list[_Word]:
    phrases, tokens, words = candidates.phrases, candidates.terms.tokens, []
    places = phrases.tokens[first:end].tolist()
    marks, tagged = phrases.marks[first:end].tolist(), phrases.tags[first:end].tolist()
    for token, mark, tags in zip(places, marks, tagged, strict=True):
        text, role, shape = (
            tokens.spelling(token),
            tokens.role.item(token),
            tokens.shape.item(token),
        )
        is_name = tags[Tag.NAME] > 0.6
        if role == Role.SILENT and not is_name:
            continue
        if shape == Shape.UNKNOWN and not tokens.english:
            text = text.lower()
        elif shape == Shape.UNKNOWN and role == Role.CONTENT and normal(text) in roles(None):
            text = text.upper()  # "the US"
        elif shape == Shape.UNKNOWN:
            text = usual_case(text, is_name and role <= Role.VAGUE, tokens.lexicon)
        elif shape == Shape.CAPITAL and tokens.english and not is_name:
            opens = tokens.mark[token - 1] >= Mark.QUOTE
            text = usual_case(text, False, tokens.lexicon) if opens else text
        if mark == Mark.COMMA and token != places[-1]:
            text += "、" if "、" in tokens.written(token) else ","
        row = tokens.row.item(token)
        words.append(_Word(text, role, row, *(tags[tag] > 0.5 for tag in _KEPT_TAGS)))
    return words


def _plainer(
    form: int, words: list[_Word], after_comma: bool, lexicon: Lexicon
) -> tuple[int, list[_Word]]:
    """ "How you moved" is an action, and in "Kenya, where rents have risen" a clause follows."""
    opening = [word.text.lower() for word in words[:3]]
    for lead in (["how", "you"], ["how", "we"], ["how", "did", "you"]):
        rest = words[len(lead) :]
        if opening[: len(lead)] == lead and len(rest) > 1 and rest[0].role <= Role.VAGUE:
            return (Form.ACTION, rest) if lexicon.gerund[rest[0].row] else (form, words)
    if form == Form.INDIRECT_QUESTION and opening[0] == "where" and after_comma and words[2:]:
        return Form.CLAUSE, words[1:]
    return form, words


def _end_of_question(candidates: Candidates, end: int) -> list[_Word]:
    """No phrase ends with a small word, but "What was the road trip like?" needs its last."""
    marks = candidates.phrases.marks[end - 1 : end + 2].tolist()
    size = next((at for at, mark in enumerate(marks) if mark >= Mark.COMMA), 0)
    words = _words(candidates, end, end + size) if marks[size] == Mark.QUESTION else []
    return words if all(word.text in _CLOSE_A_QUESTION for word in words) else []


def _without_articles(words: list[_Word]) -> list[_Word]:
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


def _in_the_present(words: list[_Word], lexicon: Lexicon) -> list[_Word]:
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
    base = lexicon.spellings[lexicon.base[verb.row]]
    if verb.role > Role.VAGUE or not lexicon.gerund[verb.row] or base == "get":
        return words
    verb.text = _third_person(base) if auxiliary == "has" else base
    return [*words[:at], verb, *rest]


def _simple_present(words: list[_Word], lexicon: Lexicon) -> list[_Word]:
    """In a headline, "are meeting" is "meet", and "is being sued" is "sued"."""
    at = next((at for at, word in enumerate(words[:-2]) if word.role == Role.AUXILIARY), 0)
    if not at or words[at].text not in ("is", "are") or not words[at - 1].is_noun:
        return words
    verb, rest = words[at + 1], words[at + 2 :]
    if verb.text == "being":
        return [*words[:at], *rest] if rest[0].is_participle else words
    if not verb.is_gerund or lexicon.gerund[verb.row] != verb.row or verb.text in _NO_ACTIONS:
        return words
    base = lexicon.spellings[lexicon.base[verb.row]]
    verb.text = _third_person(base) if words[at].text == "is" else base
    return [*words[:at], verb, *rest]


def _past_to_present(words: list[_Word], lexicon: Lexicon) -> None:
    """Only for a clause with one verb, and a subject whose number is plain."""
    verbs = [at for at, word in enumerate(words) if word.is_finite or word.role == Role.AUXILIARY]
    if len(verbs) != 1 or not verbs[0]:
        return
    subject, verb = words[: verbs[0]], words[verbs[0]]
    if verb.role > Role.VAGUE or not verb.text.endswith("ed") or not lexicon.gerund[verb.row]:
        return
    head = subject[-1]
    if head.is_noun and all(word.role <= Role.VAGUE for word in subject):
        base = lexicon.spellings[lexicon.base[verb.row]]
        inflected = head.text.endswith("s") and lexicon.base[head.row] != head.row
        if inflected or head.text.lower() in _PLURALS:
            verb.text = base
        elif not head.text.endswith("s"):
            verb.text = _third_person(base)


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
