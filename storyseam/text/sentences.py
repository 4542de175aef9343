# ruff: noqa: RUF001
"""Cut running text into sentences.

Captions in capitals and recognizer output in lower case split like prose. Case matters only
where punctuation leaves doubt: after a dash or an ellipsis, and where a listener breaks in.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

from storyseam.errors import InputError
from storyseam.text import size_limit
from storyseam.text.language_tags import language_code
from storyseam.text.languages import ENGLISH, detect_language
from storyseam.text.speaker_marks import Mark, find_chevrons, find_labels
from storyseam.transcript import Sentence, many_sentences
from storyseam.words import count_words

#: Text with no sentence punctuation is cut into units of about this many words.
UNIT_WORDS = 10
#: A longer stretch has no sentence punctuation, and nor has a text whose average is longer.
MAX_SENTENCE_WORDS = 80
_SHORTEST, _LONGEST = UNIT_WORDS - 4, UNIT_WORDS + 4
#: Past this many, a text may have one change of speaker to so many bytes.
_FREE_MARKS, _BYTES_A_MARK = 5000, 12
#: Likewise for its sentences. Talk has one to 40 bytes or more.
_FREE_SENTENCES, _BYTES_A_SENTENCE = 1000, 20
#: The sentences of a denser text are joined to at least this length.
_UNIT_CHARACTERS = 50

#: Titles that also follow a name or a number: Baker St., Elm Dr., 20 ft., the Attorney Gen.
_TITLES_OR_NOUNS = "dr|prof|st|mt|ft|sen|rep|gov|gen|lt|col|sgt|capt|adm|rev|pres"
_TITLES = f"{_TITLES_OR_NOUNS}|mr|mrs|ms|hon|fmr|messrs|vs|cf"
_SHORTENED = "jr|sr|inc|corp|co|ltd|bros|dept|ave|blvd|etc|approx|jan|feb|aug|sep|sept|oct|nov|dec"
_NUMBERED = "no|nos|vol|fig"
_SHORT_FORMS = frozenset(f"{_TITLES}|{_SHORTENED}|{_NUMBERED}".split("|"))
_SIGNS = ".?!…。？！\n—–-"
#: Most stops follow a plain word of four letters or more, and need no closer look.
_NO_LONG_SHORT_FORM = "".join(rf"(?<!(?i:{form})\.)" for form in sorted(_SHORT_FORMS) if form[3:])
#: A listener's responses. Unlike "Yes", "Right" and "OK", they have a capital only as a first word.
_BACKCHANNELS = ("Yeah", "Yep", "Okay", "Uh-huh", "Um-hum", "Mm-hmm", "Mhm", "Mm", "Hmm")
_INITIALS = "".join(word[0] for word in _BACKCHANNELS)
_AFTER_AN_INITIAL = "|".join(f"(?<={word[0]}){word[1:]}" for word in _BACKCHANNELS)
_CANDIDATE = re.compile(
    rf"""[{_INITIALS}{_SIGNS}]
    (?:
        (?<=\n) (?P<paragraph>[^\S\n]*\n | (?=-[ ]?[^\W\d]))   # or a subtitle's dialogue dash
      | (?<=[。？！]) [」』”]?
      | (?P<sure> (?<=[a-z]{{4}}\.) {_NO_LONG_SHORT_FORM} (?=\s) (?![ ]\.[ \n]) | (?<=[?!]) (?=\s))
      | (?<=[a-z,\s]\s[A-Z]) (?P<backchannel> (?=(?:{_AFTER_AN_INITIAL})[,.?!]) )
      | (?<![\nA-Z]) [\"'”’)\]*]{{0,3}} (?=\s)
    )""",
    re.VERBOSE,
)
#: Words with no stop, which do not bring in a quotation.
_UNFINISHED = re.compile(
    r"[a-z](?<!\bsay)(?<!\bsays)(?<!\bsaid)(?<!\bsaying)(?<!\blike)(?<!\bthink)(?<!\bthought),?\s+\Z"
)
_TITLE = re.compile(rf"(?i)(?<![\w'’.])(?:{_TITLES}|v|e\.g|i\.e)$")
_ABBREVIATION = re.compile(rf"(?i)(?<![\w'’&-])(?:[a-hj-z]|(?<=\.)i|ph\.d|{_SHORTENED})$")
_TITLE_OR_NOUN = re.compile(rf"(?i)(?<![\w'’.])(?:{_TITLES_OR_NOUNS})$")
_NUMBER_SIGN = re.compile(rf"(?i)\b(?:{_NUMBERED})\. \d")
_REPLY = r"well|yes|yeah|yep|no|okay|ok|oh|right|sure|exactly|absolutely|sorry|wait|thanks?"
_OPENER = re.compile(
    rf"(?i)\s+[\"“]?(?:{_REPLY}|the|this|that's|there|it|i|we|you|he|she|they|but|so|now|what|how"
    r"|why|let's)\b"
)
#: Words that are nobody's name. In lower case, only the surest count.
_NO_NAME = re.compile(
    r"""\s+["“]?(?:(?i:the|this|that's|there|it|we|they|she|but)|He|I|You|That|These|Those|His|Her
    |Our|Their|My|Now|Then|When|What|How|Why|If|In|On|At|As|By|For|After|Before|And|So|Some|Many
    |Most|Meanwhile|However|An?(?=[ ][a-z]))\b(?!\.[ ][A-Z])""",
    re.VERBOSE,
)
_FRESH_START = re.compile(rf"\s+(?:[\"“]?[A-Z][a-z]|(?<=[.…] )I\b|--|\.\.\.|(?i:{_REPLY})[,.?!])")
_FRESH_START_IN_ONE_CASE = re.compile(rf"{_OPENER.pattern}|\s+(?:--|\.\.\.)")
_UNIT = re.compile(
    rf"""\S++(?:
        (?:\s++\S++){{0,{_LONGEST - 1}}}+ (?=\s*+\Z)                       # all that is left
      | (?:\s++\S++){{{UNIT_WORDS - 2},{_LONGEST - 1}}}? (?=[^\S\n]*+\n)   # up to a line's end
      | (?:\s++\S++){{{_SHORTEST - 1},{UNIT_WORDS - 3}}} (?=[^\S\n]*+\n)
      | (?:\s++\S++){{{UNIT_WORDS - 1}}}
    )""",
    re.VERBOSE,
)
_FULL_STOP = re.compile(r"[.?!。](?!\w)")


def split_text(text: str) -> tuple[Sentence, ...]:
    """The sentences of ``text``, each with the offsets that slice it from there.

    ``>>``, ``>>>`` and ``Name:`` lie between sentences and describe the next.
    """
    size_limit.check_words([text])
    return split_at_marks(
        text, sorted(find_chevrons(text) + find_labels(text), key=lambda mark: mark.start)
    )


def split_at_marks(
    text: str, marks: Sequence[Mark], *, punctuated: bool | None = None, language: str | None = None
) -> tuple[Sentence, ...]:
    """As ``split_text``, for a caller that has chosen the speakers' marks, in order.

    A caller that holds only the end of a text says whether the whole is ``punctuated``, and in
    which ``language``.
    """
    language = language_code(language) or detect_language(text) or ENGLISH
    if language != ENGLISH:
        from storyseam.text import other_sentences  # English need not wait for its patterns.

        if punctuated is None:
            punctuated = other_sentences.full_stops(text) * MAX_SENTENCE_WORDS > count_words(text)
    if punctuated is None:
        needed = text.count(" ") // MAX_SENTENCE_WORDS
        punctuated = any(islice(_FULL_STOP.finditer(text), needed, None))
    longest = MAX_SENTENCE_WORDS if punctuated else _LONGEST
    fresh_start = _FRESH_START_IN_ONE_CASE if text.isupper() or text.islower() else _FRESH_START
    shortest = _shortest_sentence(text, len(marks))
    spans: list[tuple[int, int]] = []
    #: The mark before each sentence that has one.
    opened: dict[int, Mark] = {}
    before = Mark(0, 0)
    for mark in [*marks, Mark(len(text), len(text))]:
        part, first = (text, before.end, mark.start, shortest, longest), len(spans)
        if language == ENGLISH:
            spans += _spans(*part, fresh_start)
        else:
            spans += other_sentences.spans(*part, UNIT_WORDS, language)
        if len(spans) > first:
            opened[first], before = before, Mark(0, before.end)
        before = mark._replace(
            end=max(before.end, mark.end), chevrons=max(before.chevrons, mark.chevrons)
        )
    return _sentences(text, spans, opened)


def _sentences(
    text: str, spans: Sequence[tuple[int, int]], opened: Mapping[int, Mark]
) -> tuple[Sentence, ...]:
    speakers: list[str | None] = []
    turn_marks, story_marks = [False] * len(spans), [False] * len(spans)
    for first, end in pairwise([*opened, len(spans)]):
        mark = opened[first]
        speakers += [mark.speaker] + [None if mark.stray else mark.speaker] * (end - first - 1)
        turn_marks[first], story_marks[first] = mark.chevrons >= 2 or mark.stray, mark.chevrons >= 3
    return many_sentences(
        [text[start:end] for start, end in spans],
        speaker=speakers,
        offsets=spans,
        turn_mark=turn_marks,
        story_mark=story_marks,
    )


def _shortest_sentence(text: str, marks: int) -> int:
    """In characters. A model's work grows with the sentences, so their number must be bounded."""
    if len(text) < _FREE_SENTENCES:
        return 0
    size = len(text) if text.isascii() else len(text.encode(errors="replace"))
    if marks > (most := _FREE_MARKS + size // _BYTES_A_MARK):
        raise InputError(
            f"it has {marks:,} changes of speaker, and the limit for its {size:,} bytes of text "
            f"is {most:,}. If they are not changes, remove their labels or marks."
        )
    most = _FREE_SENTENCES + size // _BYTES_A_SENTENCE
    # Signs are quicker to count, and each candidate has one. A backchannel's may be a comma.
    is_dense = sum(map(text.count, _SIGNS + ",")) > most
    is_dense = is_dense and any(islice(_CANDIDATE.finditer(text), most, None))
    return _UNIT_CHARACTERS if is_dense else 0


def _cuts(
    text: str, start: int, end: int, shortest: int, fresh_start: re.Pattern[str]
) -> Iterator[int]:
    while start < end:
        for candidate in _CANDIDATE.finditer(text, start + shortest, end):
            if candidate.lastgroup == "sure" or _ends(text, candidate, fresh_start):
                yield (start := candidate.end() - (candidate.lastgroup == "backchannel"))
                if shortest:
                    break
        else:
            break
    yield end


def _spans(
    text: str, start: int, end: int, shortest: int, longest: int, fresh_start: re.Pattern[str]
) -> Iterator[tuple[int, int]]:
    for cut in _cuts(text, start, end, shortest, fresh_start):
        piece = text[start:cut].strip()
        if cut - start > 2 * longest and len(piece.split(maxsplit=longest)) > longest:
            yield from _units(text, start, cut)
        elif piece:
            first = text.find(piece[0], start)
            yield first, first + len(piece)
        start = cut


def _ends(text: str, candidate: re.Match[str], fresh_start: re.Pattern[str]) -> bool:
    """Whether a sentence ends at this punctuation, or before this backchannel."""
    at, after = candidate.span()
    if candidate.lastgroup == "backchannel":
        return bool(_UNFINISHED.search(text, max(at - 16, 0), at))
    sign, previous = text[at], text[at - 1 : at]
    if sign in "-—–":
        is_dash = sign != "-" or previous in "- "
        opens_line = text[max(at - 2, 0) : at].rstrip("-")[-1:] in "\n"
        return is_dash and not opens_line and bool(fresh_start.match(text, after))
    if sign == "…" or (sign == "." and previous == "."):
        return bool(fresh_start.match(text, after))
    if sign != "." or after > at + 1:
        return True
    window = max(at - 6, 0)
    word = text[window:at].rpartition(" ")[2].lower()
    if len(word) < 2 or word in _SHORT_FORMS or not word.isalpha():
        if _TITLE_OR_NOUN.search(text, window, at):
            # He and So are surnames too.
            is_person = word not in ("st", "ft", "mt") and text.startswith((" He ", " So "), after)
            return not is_person and bool(_NO_NAME.match(text, after))
        if _TITLE.search(text, window, at) or _NUMBER_SIGN.search(text, max(at - 3, 0), at + 3):
            return False
        if _ABBREVIATION.search(text, window, at):
            return bool(_OPENER.match(text, after))
    return not text.startswith((" . ", " .\n"), after)


def _units(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Runs of about ``UNIT_WORDS`` words, which end with a line where one ends nearby."""
    return (unit.span() for unit in _UNIT.finditer(text, start, end))
