# ruff: noqa: RUF001
"""Find what a transcriber wrote to say who speaks: labels such as ``Name:``, ``>>`` and ``>>>``."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from storyseam.transcript import Transcript

#: Marks that are further apart than this, on average, were not written for every turn.
LONGEST_MEAN_TURN_WORDS = 250

_CHEVRONS = re.compile(r">(?<![^\s.?!,\"\])-]>)>+")
#: As whisper.cpp marks a change.
_TURN = "[SPEAKER_TURN]"
#: Letters, with the vowel signs of Arabic and of the Indic scripts, which ``\w`` leaves out.
_IN_NAME = r"[\w.'’\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e-]"
_LABEL = re.compile(
    rf"""(?:^|(?<=>>))[ \t]{{0,40}} (?:[-–][ ]?)?
    (?P<bold>\*\*)?
    (?P<name>[^\W\d_]{_IN_NAME}{{0,30}}(?:[ ]\#?\w{_IN_NAME}{{0,30}}){{0,4}})
    (?P<surname_first>,[ ][A-Z][a-z]{{1,20}})?
    (?:[ ]?[(\[][^()\[\]\n]{{1,40}}[)\]])?                     # (voice-over)
    (?:,[ ][^a-z:\n(]{{2,80}}(?:\([^()\n]{{1,40}}\))?)?        # , CNN ANCHOR
    (?: (?(bold)(?:\*\*:|:\*\*)|[ ]?:) (?=\s|[A-Z][a-z])
      | (?<!\w{{9}}) (?<![说說道示出调調称稱]) (?:：|:(?=[^\0-\u2fff])) )  # short, and no verb
    """,
    re.MULTILINE | re.VERBOSE,
)
_BRACKETED = re.compile(
    r"""(?:^|(?<=>>))[ \t]{0,40} (?P<dash>[-–][ ]?)?
    (?P<bracket>[\[(]) (?P<name>[^\W\d_][\w.'’-]{0,30}(?:[ ](?:\#?\w[\w.'’-]{0,30}|\?)){0,4}) [\])]
    (?P<colon>:)? (?=\s{0,40}+[^\s-])                           # speech follows""",
    re.MULTILINE | re.VERBOSE,
)
#: As Speechmatics's text and Deepgram's guide write them.
_NUMBERED = re.compile(r"(?m)^(?:SPEAKER: ([SMF]\d{1,3}|UU)[ \t]*+$|\[Speaker: ?(\d{1,3})\]:?)")
_DIALOGUE_DASH = re.compile(r"^[ \t]{0,40}[-–](?=[ ]?[^\s\d-])", re.MULTILINE)
_UNKNOWN_VOICE = "speaker ?"
_SOUNDS = frozenset(
    re.findall(
        r"\S+",
        """music applause laughter laughs laughing chuckles sighs gasps coughs groans screams cheers
        cheering clapping singing sings crying whispers whispering shouting silence noise static
        inaudible unintelligible indistinct crosstalk foreign rings ringing beeps playing
        grunts scoffs sniffs sniffles sobs shouts yells giggles snorts exhales inhales stammers
        cries moans growls barks pants gulps hums whistles whimpers shrieks snores sneezes knocks
        gunshots footsteps sirens screaming thunder explosion gunshot gunfire pause beep bleep
        musik applaus gelächter lachen musique applaudissements rires música aplausos risas risos
        musica applausi risate muziek gelach музыка аплодисменты смех""",
    )
)
_ROLE = re.compile(
    r"(?i)(?:man|woman|narrator|announcer|reporter|host|interviewer|speaker)[ _]?\d*"
    r"|(?:male|female|unidentified) \w+"
)
# A phrase that holds one of these is a clause or a heading, not a name.
_NOT_IN_NAMES = frozenset(
    re.findall(
        r"\S+",
        """the this that these those and but or of for with from in on at as is are was were be
        it it's here here's that's there there's we you they my our your what why how said says
        one two three first second third next then now also again finally plus example like
        note notes n.b. nb ps p.s. warning caution important tip update breaking correction edit
        title subject date time location source sources author summary topic agenda duration
        transcript attendees participants speakers keywords chapter part step section episode
        figure table item problem solution result reason remember quote today tonight tomorrow
        monday tuesday wednesday thursday friday saturday sunday http https""",
    )
)


class Mark(NamedTuple):
    """``text[start:end]`` is not speech. It names a speaker, or marks a change."""

    start: int
    end: int
    speaker: str | None = None
    #: Other changes of speaker go unmarked, so the name holds for the next sentence alone.
    stray: bool = False
    #: 2 for a new speaker who is not named, and 3 or more for a new story too.
    chevrons: int = 0


class Spellings:
    """``Ana``, ``ANA`` and ``Ana.`` are one speaker, spelt as at first."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def resolve(self, name: str) -> str:
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
        return self._first.setdefault(key, " ".join(name.split()))


class FullNames:
    """In capitals, ``BLITZER`` or ``VAN SUSTEREN`` is the latest full name that ends that way."""

    def __init__(self) -> None:
        self._by_ending: dict[str, str] = {}

    def resolve(self, label: str) -> str:
        name = self._by_ending.get(label, label)
        words = name.split()
        # The last letters, for McKAY. A SECOND MAN is not the MAN.
        if name[-2:].isupper() and not (_ROLE.fullmatch(name) or _ROLE.fullmatch(words[-1])):
            self._by_ending |= {" ".join(words[first:]): name for first in range(1, len(words))}
        return name


def find_chevrons(text: str) -> list[Mark]:
    marks = [Mark(*match.span(), chevrons=len(match[0])) for match in _CHEVRONS.finditer(text)]
    return marks + [Mark(*turn.span(), chevrons=2) for turn in re.finditer(re.escape(_TURN), text)]


def find_labels(text: str) -> list[Mark]:
    """The speakers' labels, in order."""
    if _NUMBERED.match(text[:100].lstrip()):
        return [Mark(*match.span(), match[1] or match[2]) for match in _NUMBERED.finditer(text)]
    labels = sorted(_labels_with_colons(text) + _labels_in_brackets(text), key=lambda m: m.start)
    labels = _with_dashes(text, labels)
    opens_dialogue = len(labels) > 1 and labels[0].start < len(text) / 10
    if labels and not opens_dialogue and _are_sparse(len(labels), len(text.split())):
        return [label._replace(stray=True) for label in labels]
    return labels


def _labels_in_brackets(text: str) -> list[Mark]:
    """``- [Name]``, ``[Name]:`` and ``(speaker 0)``. Most words in brackets are sounds."""
    if not any(sign in text for sign in ("[", "(speaker ", "- (", "-(")):
        return []
    found = list(_BRACKETED.finditer(text))
    are_bare_names = _name_the_turns(found, text)
    names = {match["name"] for match in found if _is_bracketed_name(match, are_bare_names)}
    spellings = Spellings()
    labels: list[Mark] = []
    for match in found:
        if match["name"] == _UNKNOWN_VOICE and names:
            labels.append(Mark(*match.span(), labels[-1].speaker if labels else None))
        elif match["name"] in names:
            labels.append(Mark(*match.span(), spellings.resolve(match["name"])))
    return labels


def _with_dashes(text: str, labels: list[Mark]) -> list[Mark]:
    """Where labels follow dashes, a dash alone is another speaker, who must not get their name."""
    if not any(_DIALOGUE_DASH.match(text, label.start) for label in labels):
        return labels
    starts = {label.start for label in labels}
    dashes = (dash for dash in _DIALOGUE_DASH.finditer(text) if dash.start() not in starts)
    marks = labels + [Mark(*dash.span(), chevrons=2) for dash in dashes]
    return sorted(marks, key=lambda mark: mark.start)


def _name_the_turns(found: list[re.Match[str]], text: str) -> bool:
    """Whether ``[Name]`` alone is a label: such names open the text, take turns and come back."""
    named = [m for m in found if m["bracket"] == "[" and _may_be_a_name(m["name"])]
    names = [match["name"] for match in named]
    are_verbs = sum(" " in name and name.lower().endswith(("s", "ing")) for name in set(names))
    return (
        1 < len(set(names)) < len(names)
        and are_verbs <= len(set(names)) / 2
        and len(names) >= 0.7 * len(found)
        and not text[: found[0].start()].strip("> \n")
    )


def _is_bracketed_name(match: re.Match[str], are_bare_names: bool) -> bool:
    if _ROLE.fullmatch(match["name"]):
        return True
    is_square = match["bracket"] == "["
    has_a_sign = match["dash"] or (is_square and (match["colon"] or are_bare_names))
    return bool(has_a_sign) and _may_be_a_name(match["name"])


def _may_be_a_name(name: str) -> bool:
    words = name.lower().split()
    is_action = name.isupper() and name.endswith(("S", "ING") if len(words) > 1 else "ING")
    is_other = is_action or not (_SOUNDS.isdisjoint(words) and _NOT_IN_NAMES.isdisjoint(words))
    return _is_capitalised(name) and not is_other


def _labels_with_colons(text: str) -> list[Mark]:
    """The ``Name:`` labels. One colon proves little, so the whole text is the evidence."""
    if ":" not in text and "：" not in text:
        return []
    text = text.replace("\xa0", " ")
    found = [
        match
        for match in _LABEL.finditer(text)
        if _NOT_IN_NAMES.isdisjoint(match["name"].lower().split())
    ]
    uses = Counter(match["name"] for match in found)
    lines = sum(1 for line in text.split("\n") if line.strip())
    on_most_lines = len(found) >= max(2, lines / 2)
    is_dialogue = len(uses) > 1 and (len(found) > len(uses) or _labels_stand_out(uses, text))

    def is_label(match: re.Match[str]) -> bool:
        name = match["name"]
        before = text[max(match.start() - 40, 0) : match.start()]
        if on_most_lines or (before.endswith(">>") and name.count(" ") < 2):
            return True
        opens_sentence = before.endswith("\n\n") or not before.rstrip()[-1:].isalnum()
        if _ROLE.fullmatch(name):
            return opens_sentence or not name.islower()
        return is_dialogue and (uses[name] > 1 or (_is_capitalised(name) and opens_sentence))

    spellings, full_names = Spellings(), FullNames()
    labels = []
    for match in filter(is_label, found):
        name = spellings.resolve(match["name"] + (match["surname_first"] or ""))
        labels.append(Mark(*match.span(), full_names.resolve(name)))
    return labels


def has_all_turns(transcript: Transcript) -> bool:
    """Whether the source gives every change of speaker, by name or with ``>>``."""
    if transcript.all_turns_marked:
        return True
    sentences = transcript.sentences
    named = sum(sentence.speaker is not None for sentence in sentences)
    if 2 * named > len(sentences):
        return True
    if not named and not any(s.turn_mark and not s.story_mark for s in sentences):
        return False
    words = sum(sentence.word_count for sentence in sentences)
    return not _are_sparse(len(transcript.turn_starts()), words)


def _are_sparse(marks: int, words: int) -> bool:
    return words > LONGEST_MEAN_TURN_WORDS * (marks + 1)


def _labels_stand_out(names: Counter[str], text: str) -> bool:
    return sum(name.isupper() for name in names) > 1 and not text.isupper()


def _is_capitalised(name: str) -> bool:
    return name[0].isupper() and not name.split()[-1].islower()
