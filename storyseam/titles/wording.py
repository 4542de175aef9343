"""A candidate as a title: a clause as a headline, an action as "Moving to…", in ordinary case."""

import re

from storyseam.titles.candidates import Candidates
from storyseam.titles.edges import (
    as_pair,
    framed_subject,
    stands_alone,
    whole_question,
    without_cut_off_participle,
)
from storyseam.titles.grammar import MOST_WORDS, Form, Tag
from storyseam.titles.headline import as_headline
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import Role, roles
from storyseam.titles.spellings import Mark, Shape, normal
from storyseam.titles.word import Word

_KEPT_TAGS = (Tag.NOUN, Tag.PARTICIPLE, Tag.FINITE, Tag.GERUND)
_LEAD_WORDS = 30
_SMALL_ROLES = (Role.LINK, Role.ARTICLE)


def title_of(candidates: Candidates, index: int) -> str:
    """Empty where the phrase turns out not to be whole."""
    first, end, second, second_end = candidates.spans[:, index].tolist()
    form, tokens = candidates.form.item(index), candidates.terms.tokens
    words, marks = _words(candidates, first, end), candidates.phrases.marks
    may_be_framed = tokens.english and form in (Form.NOUN, Form.ACTION)
    if may_be_framed and (subject := framed_subject(words)) is not None:
        form, words = Form.NOUN, subject
    if form in (Form.QUESTION, Form.INDIRECT_QUESTION):
        aside = marks[first - 1] == Mark.COMMA
        form, words = _plainer(form, words, aside, tokens.lexicon)
    if form == Form.PAIR:
        words = as_pair(words, _words(candidates, second, second_end))
    elif form == Form.ACTION:
        words[0].text = tokens.lexicon.spellings[tokens.lexicon.gerund[words[0].row]]
    elif form == Form.CLAUSE and tokens.english:
        words = without_cut_off_participle(words, _words_to_a_pause(candidates, end))
        is_lead = tokens.position[candidates.phrases.tokens[first]] < _LEAD_WORDS
        words = as_headline(words, tokens.lexicon, candidates.news[index] > 0.5, is_lead)
    elif form == Form.QUESTION and marks[end - 1] != Mark.QUESTION:
        words = whole_question(words, _words_to_a_pause(candidates, end), tokens.lexicon)
    if tokens.english and not stands_alone(words):
        return ""
    title = tokens.joined(word.text for word in words)
    asked = marks[first - 1] >= Mark.COMMA and marks[end - 1] == Mark.QUESTION
    asks = form == Form.QUESTION or (form == Form.INDIRECT_QUESTION and asked)
    return capitalized(title) + "?" * bool(title and asks)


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


def _words(candidates: Candidates, first: int, end: int) -> list[Word]:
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
        words.append(Word(text, role, row, *(tags[tag] > 0.5 for tag in _KEPT_TAGS)))
    return words


def _plainer(
    form: int, words: list[Word], after_comma: bool, lexicon: Lexicon
) -> tuple[int, list[Word]]:
    """ "How you moved" is an action, and in "Kenya, where rents have risen" a clause follows."""
    opening = [word.text.lower() for word in words[:3]]
    for lead in (["how", "you"], ["how", "we"], ["how", "did", "you"]):
        rest = words[len(lead) :]
        if opening[: len(lead)] == lead and len(rest) > 1 and rest[0].role <= Role.VAGUE:
            return (Form.ACTION, rest) if lexicon.gerund[rest[0].row] else (form, words)
    if form == Form.INDIRECT_QUESTION and opening[0] == "where" and after_comma and words[2:]:
        return Form.CLAUSE, words[1:]
    return form, words


def _words_to_a_pause(candidates: Candidates, end: int) -> list[Word]:
    marks = candidates.phrases.marks[end - 1 : end + MOST_WORDS].tolist()
    size = next((at for at, mark in enumerate(marks) if mark >= Mark.COMMA), len(marks) - 1)
    return _words(candidates, end, end + size)
