"""Each word once, from captions that roll up, grow word by word, or light each word in turn."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from storyseam.formats.captions.blocks import Block
from storyseam.formats.captions.highlights import LIT
from storyseam.formats.captions.markup import INLINE_TIME, plain
from storyseam.formats.captions.subtitles import block_cues
from storyseam.formats.cues import PAUSE_SECONDS, Cue
from storyseam.formats.repeats import growth, rolled_lines
from storyseam.words import count_words, join_lines

#: A feed that has rolled or grown is taken to do so for this many more cues, at most.
_HABIT_CUES = 20
#: A recognizer may still correct this many of its last words, so they wait for the next cue.
_UNSETTLED_WORDS = 4
#: Fewer equal words may be chance.
_SURE_WORDS = 3
#: A cue that lasts longer has no end yet. ffmpeg's live decoder of line 21 gives it 49 days.
_LONGEST_CUE_SECONDS = 3600


class Screens:
    """People repeat themselves too, so a repeat goes only where the feed shows that it repeats."""

    def __init__(self) -> None:
        self._before = Block(None, None, [])
        self._shown: list[str] = []
        self._screen = Cue("")
        self._cues = self._rolls = self._grows = 0
        #: Each word that waits, with the cue that brought it.
        self._unsettled: list[tuple[str, Cue]] = []

    def add(self, block: Block) -> Iterator[Cue]:
        lines = [plain(line) for line in block.lines]
        before, shown = self._before, self._shown
        self._before, self._shown = block, [*filter(None, lines)]
        follows = (block.start or 0) - (before.end or 0) < PAUSE_SECONDS
        if follows and shown == self._shown and _light_has_moved(before, block):
            return
        self._rolls, self._grows = max(self._rolls - 1, 0), max(self._grows - 1, 0)
        is_likely = self._grows > 0 or self._cues < 2
        if follows and (_is_longer(shown, self._shown, is_likely) or _has_slid(shown, self._shown)):
            self._grows = min(self._grows + _HABIT_CUES // 5, _HABIT_CUES)
        self._cues += 1
        rolled = 0 if self._grows else self._rolled(block, shown, lines)
        for cue in block_cues(block, rolled, self._screen.speaker):
            if cue.text.strip():
                is_open = (cue.end or 0) - (cue.start or 0) > _LONGEST_CUE_SECONDS
                yield from self._new_words(cue._replace(end=None) if is_open else cue)

    def flush(self, but: int = 0) -> Iterator[Cue]:
        count = max(len(self._unsettled) - but, 0)
        settled, self._unsettled = self._unsettled[:count], self._unsettled[count:]
        for cue, words in groupby(settled, key=lambda word: word[1]):
            yield cue._replace(text=join_lines(word.strip() for word, _ in words))

    def _rolled(self, block: Block, shown: Sequence[str], lines: Sequence[str]) -> int:
        count = rolled_lines(shown, lines, (block.end or 0) - (block.start or 0))
        is_pushed_up = 0 < count < sum(map(bool, lines))
        is_phrase = count_words(" ".join(lines[:count])) > 1
        if (is_pushed_up and is_phrase) or INLINE_TIME.search("".join(block.lines)):
            self._rolls = _HABIT_CUES
        return count if self._rolls or (is_pushed_up and count == len(shown)) else 0

    def _new_words(self, cue: Cue) -> Iterator[Cue]:
        before, self._screen = self._screen, cue
        if not self._grows:
            yield from self.flush()
            if self._cues == 1 and cue.text.isalpha():  # It may be the first letters of a word.
                self._unsettled = [(cue.text, cue)]
            else:
                yield cue
            return
        withdrawn, added = growth(before.text if before.speaker == cue.speaker else "", cue.text)
        # A word that has gone out stands, so its correction is left out.
        too_late = max(withdrawn - len(self._unsettled), 0)
        first = len(self._unsettled) - withdrawn + too_late
        owners = [owner for _, owner in self._unsettled[first:]] + [cue] * len(added)
        self._unsettled[first:] = zip(added[too_late:], owners, strict=False)
        yield from self.flush(but=_UNSETTLED_WORDS)


def _is_longer(shown: Sequence[str], lines: Sequence[str], is_likely: bool) -> bool:
    """Whether the screen is the one before, with more words in its unfinished last line."""
    if not shown or shown[:-1] != lines[:-1] or not lines or shown[-1].endswith((".", "?", "!")):
        return False
    # "No" and then "No way" is as often speech.
    is_telling = is_likely or count_words(shown[-1]) > 1
    return is_telling and lines[-1] != shown[-1] and lines[-1].startswith(shown[-1])


def _has_slid(shown: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether one line of the latest words has lost its first, and gained more."""
    rest = shown[0].partition(" ")[2] if len(shown) == len(lines) == 1 else ""
    return count_words(rest) >= _SURE_WORDS and lines[0].startswith(rest + " ")


def _light_has_moved(before: Block, block: Block) -> bool:
    return before.lines != block.lines and bool(LIT.search("".join(before.lines + block.lines)))
