"""Captions show words again: lines roll up, or grow word by word.

``rolled_lines`` and ``growth`` compare one screen with the one before, so they serve a stream too.
People also repeat themselves, so the rest asks whether the file as a whole rolls or grows.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from storyseam.formats.cues import Cue, Word

#: Roll-up captions have at most four rows.
_MOST_ROWS = 4
#: Nothing is said in a cue this short; YouTube uses it to hold a line for 10 ms.
_FLASH_SECONDS = 0.05
#: A screen of growing captions loses at most this many words at once.
_MOST_SCROLLED_WORDS = 40
#: Fewer equal words than this may be chance.
_SURE_WORDS = 3
_WORD = re.compile(r"\S+\n?")
_PUNCTUATION = ".,?!;…\n"


class Growth(NamedTuple):
    """How a screen differs from the one before."""

    #: The last words of the screen before that were corrected or completed.
    withdrawn: int
    #: The words that follow those that stand. One that ends a line ends with a line feed.
    added: list[str]


def rolled_lines(shown: Sequence[str], lines: Sequence[str], duration: float = 0) -> int:
    """How many of a rolling cue's first lines were among the filled lines ``shown`` before.

    Its last line goes only where the cue cannot have brought anything new.
    """
    filled = sum(map(bool, lines))
    is_cleared = filled == 1 and not lines[-1]
    is_stale = is_cleared or len(lines) < len(shown) or 0 < duration < _FLASH_SECONDS
    return _overlap(shown, lines, filled if is_stale else filled - 1)


def count_repeats(
    cues: Sequence[Sequence[str]], durations: Sequence[float], is_known: bool = False
) -> list[int]:
    """``rolled_lines`` for each cue, if the file rolls line by line.

    One rolling cue is proof if the file ``is_known`` to come from a recognizer that rolls.
    """
    pairs = [([*filter(None, shown)], lines) for shown, lines in pairwise([(), *cues])]
    rolling = sum(_overlap(shown, lines, sum(map(bool, lines)) - 1) > 0 for shown, lines in pairs)
    stacked = sum(sum(map(bool, lines)) > 1 for lines in cues)
    if rolling < max(1 if is_known else 2, stacked / 3) or _grows(list(map("\n".join, cues))):
        return [0] * len(cues)
    return [rolled_lines(*pair, duration) for pair, duration in zip(pairs, durations, strict=True)]


def without_rolled_lines(cues: Sequence[Cue]) -> list[Cue]:
    shown = [cue.text.split("\n") for cue in cues]
    repeats = count_repeats(shown, [(cue.end or 0) - (cue.start or 0) for cue in cues])
    return [
        cue._replace(text="\n".join(lines[count:]))
        for cue, lines, count in zip(cues, shown, repeats, strict=True)
    ]


def growth(before: str, now: str) -> Growth:
    """What a screen of captions that grow word by word adds to the screen before."""
    old, new = _WORD.findall(before.strip() + "\n"), _WORD.findall(now.strip() + "\n")
    old_keys, new_keys = _keys(old), _keys(new)
    for scrolled in range(min(len(old), _MOST_SCROLLED_WORDS)):
        common = _common(old_keys[scrolled:], new_keys)
        left = len(old) - scrolled - common
        if scrolled and not old[scrolled - 1].endswith("\n"):
            continues = left == 0 and common > 1
        elif left == 0:
            # One word again, and nothing more, is a new line.
            continues = len(new) > 1 or _is_completed(old[-1], new[0])
        else:
            continues = _is_corrected(old[scrolled:], new, common)
        if continues:
            same = _common([*map(str.rstrip, old[scrolled:])], [*map(str.rstrip, new)], exact=True)
            return Growth(len(old) - scrolled - same, new[same:])
    return Growth(0, new)


def without_regrown_words(cues: Sequence[Cue]) -> list[Cue]:
    """Each word once, in the cue that first showed it, if the file's lines grow word by word."""
    if any(cue.inline for cue in cues) or not _grows([cue.text for cue in cues]):
        return list(cues)
    spoken = [cue for cue in cues if cue.text.strip()]
    words: list[tuple[str, int]] = []
    for index, (before, cue) in enumerate(pairwise([Cue(""), *spoken])):
        withdrawn, added = growth(before.text if before.speaker == cue.speaker else "", cue.text)
        first = len(words) - withdrawn
        owners = [owner for _, owner in words[first:]]
        if words and not withdrawn and 0 < len(added) < len(cue.text.split()):
            # The line has not ended after all.
            words[-1] = (words[-1][0].rstrip() + _break_before(cue.text, added), words[-1][1])
        words[first:] = zip(added, owners + [index] * len(added), strict=False)
    return list(_lines(words, spoken))


def _lines(words: Sequence[tuple[str, int]], cues: Sequence[Cue]) -> Iterator[Cue]:
    """One cue for each line, whose words keep the times of the cues that brought them."""
    from_first = [0, *(at for at, (word, _) in enumerate(words, start=1) if word.endswith("\n"))]
    for first, end in pairwise(dict.fromkeys([*from_first, len(words)])):
        timed = [
            Word(" ".join(word.rstrip() for word, _ in run), cues[owner].start, None)
            for owner, run in groupby(words[first:end], key=lambda word: word[1])
        ]
        opening, closing = cues[words[first][1]], words[end - 1][1]
        # A cue that added no word completed the last one, or held the line.
        closing = max(closing, (words[end][1] if end < len(words) else len(cues)) - 1)
        text = " ".join(word.text for word in timed)
        yield opening._replace(text=text, end=cues[closing].end, words=timed)


def _break_before(screen: str, added: Sequence[str]) -> str:
    return "\n" * _WORD.findall(screen)[-len(added) - 1].endswith("\n")


def _grows(screens: Sequence[str]) -> bool:
    """Whether a third of the screens, or more, go on with the last line of the one before."""
    lines = [screen.strip().rpartition("\n") for screen in screens if screen.strip()]
    grown = sum(
        above == was_above and (_is_longer(was, line) or _has_slid(was, line))
        for (was_above, _, was), (above, _, line) in pairwise(lines)
    )
    return grown >= max(3, len(lines) / 3)


def _is_longer(was: str, line: str) -> bool:
    return len(line) > len(was) and line.startswith(was.rstrip(_PUNCTUATION) or was)


def _has_slid(was: str, line: str) -> bool:
    """A window of the latest words loses its first as it gains one."""
    rest = was.partition(" ")[2]
    return rest.count(" ") >= _SURE_WORDS - 1 and _is_longer(rest, line)


def _keys(words: Sequence[str]) -> list[str]:
    return [word.strip(_PUNCTUATION).lower() or word for word in words]


def _common(old: Sequence[str], new: Sequence[str], exact: bool = False) -> int:
    """How many first words are equal. The last of ``old`` may have been only begun."""
    for index, (was, word) in enumerate(zip(old, new, strict=False)):
        if was != word and (exact or index < len(old) - 1 or not word.startswith(was)):
            return index
    return min(len(old), len(new))


def _is_completed(was: str, word: str) -> bool:
    return len(word) > len(was) and word.startswith(was.rstrip())


def _is_corrected(old: Sequence[str], new: Sequence[str], common: int) -> bool:
    """A recognizer takes back its last words, but not a finished sentence."""
    label = next((at for at, word in enumerate(old[:common], start=1) if word.endswith(":")), 0)
    is_finished = old[-1].rstrip().endswith((".", "?", "!"))
    return common - label >= max(2, len(old) - common) and len(new) > common and not is_finished


def _overlap(shown: Sequence[str], lines: Sequence[str], most: int) -> int:
    counts = range(min(most, len(shown), _MOST_ROWS), 0, -1)
    return next((count for count in counts if shown[-count:] == lines[:count]), 0)
