"""WebVTT and SRT."""

import re
from collections.abc import Iterator

from storyseam.formats.captions import highlights, hls
from storyseam.formats.captions.blocks import NOT_A_CUE, Block, is_vtt
from storyseam.formats.captions.markup import INLINE_TIME, VOICE, plain, timed_words
from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents.timed_lines import with_names_from_first_lines
from storyseam.formats.repeats import count_repeats

_LANGUAGE = re.compile(r"\nLanguage: *(\S+)")


def read(text: str, frame_rate: float | None) -> Reading:
    found, warnings = hls.joined_blocks(text, frame_rate)
    has_word_times = bool(INLINE_TIME.search(text))
    if not has_word_times and ("</" in text or "{\\" in text):
        found = list(highlights.merged(found))
    shown = [[plain(line) for line in block.lines] for block in found]
    durations = [(block.end or 0) - (block.start or 0) for block in found]
    repeats = count_repeats(shown, durations, is_known=has_word_times)
    cues: list[Cue] = []
    for block, count in zip(found, repeats, strict=True):
        cues += block_cues(block, count, cues[-1].speaker if cues else None)
    if not is_vtt(text) and not any(cue.speaker for cue in cues) and _is_unnumbered(text):
        cues = with_names_from_first_lines(cues)
    return Reading(cues, warnings=warnings, language=stated_language(text), source=_cue_text(text))


def block_cues(block: Block, repeated_lines: int = 0, voice: str | None = None) -> Iterator[Cue]:
    """One cue for each voice in the block's new lines.

    ``voice`` spoke last, and holds until another is named or ``>>`` marks a change.
    """
    earlier_voices = VOICE.findall("\n".join(block.lines[:repeated_lines]))
    unnamed, *named = VOICE.split("\n".join(block.lines[repeated_lines:]))
    if earlier_voices:
        voice = plain(earlier_voices[-1])
    elif plain(unnamed).startswith(">>"):
        voice = None
    for name, speech in zip([voice, *map(plain, named[::2])], [unnamed, *named[1::2]], strict=True):
        text = "\n".join(filter(None, map(plain, speech.split("\n"))))
        # The space that opens a word, in a file of tokens.
        text = " " * (speech.startswith(" ") and "\n" not in speech) + text
        words = block.words or timed_words(speech)
        yield Cue(text, block.start, block.end, name or None, words=words)


def stated_language(text: str) -> str | None:
    """From the header, as YouTube writes it."""
    header = text[:1000].lstrip().partition("\n\n")[0]
    match = _LANGUAGE.search(header) if is_vtt(header) else None
    return match[1] if match else None


def _is_unnumbered(text: str) -> bool:
    """As the text that Teams used to save, which names the speaker under each cue's times."""
    return ">" in text.lstrip().partition("\n")[0]


def _cue_text(text: str) -> str:
    return NOT_A_CUE.sub("", text.partition("\n")[2] if is_vtt(text) else text)
