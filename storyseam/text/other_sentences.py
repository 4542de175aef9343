# ruff: noqa: RUF001
"""Where sentences end in languages other than English.

``sentencex`` knows each language's abbreviations, and is asked about one full stop at a time. Given
a whole text, it would keep a long quotation, or speech in lower case, as a single sentence.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from storyseam.words import count_words, has_unspaced_script, word_pattern

#: These end a sentence only before a space. So does the semicolon in Greek.
_SPACED_ENDS = ".?!…;\u037e"
#: Chinese and Japanese, then Indic, Arabic, Urdu, Armenian, Burmese, Khmer and Ethiopic.
_OTHER_ENDS = "。｡？！।॥؟۔։။។።፧"
_CLOSERS = "\"'”’“‘»«›‹)\\]*」』）】》"
_CANDIDATE = re.compile(
    rf"""(?P<line> \n (?: [^\S\n]*+\n | (?=-[ ]?[^\W\d]) ) )   # a paragraph, or a dialogue dash
      | (?P<sure> [{_OTHER_ENDS}]++ [?!”’"」』）】》»)]*+ )
      | (?P<signs> [{_SPACED_ENDS}]++ ) [{_CLOSERS}]{{0,3}}+
        (?: [ \xa0\u202f]» (?!\w) )? (?= \s | (?P<tight>[^\0-\u2fff]) | )""",
    re.VERBOSE,
)
_FULL_STOP = re.compile(rf"[.?!](?![0-9A-Za-z])|[{_OTHER_ENDS}]")
_LAST_WORDS = re.compile(r"(?:(\w+)\s+)?([\w.]*)\Z")
_NEXT_WORD = re.compile(r"\s*+[\"„“«»¿¡(]?+\s?+(\w*)")
_LONGEST_ABBREVIATION, _LOOK_BACK = 7, 24
#: Languages that write "3rd" as "3.".
_DOTTED_ORDINALS = "bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr"
#: German capitalizes the noun after an ordinal, so only the article before it tells.
_GERMAN_ARTICLE = re.compile(
    r"(?i)d(?:e[mnrs]|ie|as)|[ai]m|ins|zu[mr]|vom|beim|(?:[ms]?ein|ihr|unser|jed|dies)(?:e[mnrs]?)?"
)
#: In Japanese, these carry a sentence on after a quotation.
_QUOTING = ("と", "って")


def full_stops(text: str) -> int:
    return len(_FULL_STOP.findall(text))


def spans(
    text: str, start: int, end: int, shortest: int, longest: int, unit: int, language: str
) -> Iterator[tuple[int, int]]:
    """The sentences of ``text[start:end]``, each of ``shortest`` characters or more.

    One of more than ``longest`` words is cut into parts of about ``unit`` words.
    """
    for cut in _cuts(text, start, end, language, shortest):
        piece = text[start:cut]
        if len(piece) > 2 * longest and count_words(piece) > _most_words(piece, longest):
            yield from _units(text, start, cut, unit)
        elif sentence := piece.strip():
            first = cut - len(piece.lstrip())
            yield first, first + len(sentence)
        start = cut


def _most_words(piece: str, longest: int) -> int:
    """Many languages join with commas what English would write as several sentences."""
    return 2 * longest if piece.count("，") + piece.count(",") > 2 else longest


def _cuts(text: str, start: int, end: int, language: str, shortest: int) -> Iterator[int]:
    position = start + shortest
    while position < end and (candidate := _CANDIDATE.search(text, position, end)):
        position = candidate.end()
        if _ends(text, candidate, language):
            yield position
            position += shortest
    yield end


def _ends(text: str, candidate: re.Match[str], language: str) -> bool:
    at, after = candidate.span()
    if candidate["line"]:
        return True
    if candidate["sure"]:
        return not (text[after - 1] in "」』" and text.startswith(_QUOTING, after))
    signs = candidate["signs"]
    if not text[after : after + 1].isspace():
        return bool(candidate["tight"]) and signs[-1] in "?!"
    if signs == ";":
        return language == "el"
    following = _NEXT_WORD.match(text, after)[1]  # type: ignore[index]
    # Where a text has both cases, a sentence opens with a capital.
    near = text[max(at - 200, 0) : at]
    has_cases = not (near.islower() or near.isupper())
    if has_cases and following[:1].islower():
        return False
    if signs != ".":
        return True
    before, word = _LAST_WORDS.search(text, max(at - _LOOK_BACK, 0), at).groups()  # type: ignore[union-attr]
    if word.replace(".", "").isdecimal():
        return not _is_ordinal(before, word, following, language)
    if len(word) == 1 and word.lower() != word.upper():
        # An initial, unless the language has such a word: "il y en a."
        return has_cases and word.islower() and not _is_abbreviation(word, following, language)
    return len(word) > _LONGEST_ABBREVIATION or not _is_abbreviation(word, following, language)


def _is_ordinal(before: str | None, number: str, following: str, language: str) -> bool:
    if language not in _DOTTED_ORDINALS.split() or len(number) > 3:
        return False
    if language == "de" and _GERMAN_ARTICLE.fullmatch(before or ""):
        return True
    return following.isalpha() and not _library_cuts(number, following.capitalize(), language)


def _is_abbreviation(word: str, following: str, language: str) -> bool:
    if language == "de" and len(word) == 1 and len(following) == 1:  # z. B., u. a.
        return True
    return bool(word) and not _library_cuts(word, "Word", language)


@lru_cache(1 << 14)
def _library_cuts(word: str, following: str, language: str) -> bool:
    return len(sentencex.segment(language, f"Word word {word}. {following or 'Word'} word")) > 1


def _units(text: str, start: int, end: int, unit: int) -> Iterator[tuple[int, int]]:
    """Runs of about ``unit`` words, which end with a line or a phrase where one ends nearby."""
    piece = text[start:end]
    words = [word.span() for word in word_pattern(piece).finditer(piece)]
    is_unspaced = has_unspaced_script(piece)
    reach = 3 * unit if is_unspaced else unit + 4

    def is_break(index: int) -> bool:
        stop, resumes = words[index - 1][1], words[index][0]
        if is_unspaced:
            return stop < resumes or piece[stop - 1] in "，；、,"
        return "\n" in piece[stop:resumes]

    first = 0
    while first < len(words):
        last = len(words)
        if last - first > unit + 4:
            order = (*range(unit - 1, reach + 1), *range(unit - 2, unit - 5, -1))
            breaks = (first + n for n in order if first + n < len(words) and is_break(first + n))
            last = next(breaks, first + unit)
        yield start + words[first][0], start + words[last - 1][1]
        first = last
