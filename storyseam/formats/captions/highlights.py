"""Whisper and WhisperX can repeat a line for each of its words, with that word lit."""

import re
from collections.abc import Iterable, Iterator, Sequence

from storyseam.formats.captions.blocks import Block
from storyseam.formats.captions.markup import plain
from storyseam.formats.cues import PAUSE_SECONDS, Word

LIT = re.compile(
    r"(?i)<([bciu]|font|span)(?:[\s.][^<>\n]*+)?>[^<]++</\1>|\{\\[^{}\n]*+\}[^{]++\{\\[^{}\n]*+\}"
)


def merged(blocks: Iterable[Block]) -> Iterator[Block]:
    """One block for each run of repeats, with the times of its words."""
    run: list[Block] = []
    words: list[Word] = []
    shown, reached = "", 0
    for block in blocks:
        raw = "\n".join(block.lines)
        lit = LIT.search(raw)
        text, upto = plain(raw), len(plain(raw[: lit.end()])) if lit else 0
        # A gap between two words has none lit.
        moves_on = upto > reached and (reached or upto < len(text)) if lit else reached
        if run and not (text == shown and moves_on and _follows(run[-1], block)):
            yield _as_one(run, words)
            run, words, reached = [], [], 0
        if lit:
            first = max(reached, len(plain(raw[: lit.start()])))
            words += _passed_over(text[reached:first])
            words.append(Word(text[first:upto], block.start, block.end))
            reached = upto
        run.append(block)
        shown = text
    if run:
        yield _as_one(run, words)


def _follows(before: Block, block: Block) -> bool:
    return (block.start or 0) - (before.end or 0) < PAUSE_SECONDS


def _passed_over(text: str) -> list[Word]:
    """A speaker's label, or a word with no time, keeps the next word from being placed in it."""
    return [Word(text, None, None)] if text.strip() else []


def _as_one(run: Sequence[Block], words: Sequence[Word]) -> Block:
    return run[0] if len(run) == 1 else run[0]._replace(end=run[-1].end, words=words)
