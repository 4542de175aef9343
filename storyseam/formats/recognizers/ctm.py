"""NIST's CTM, as Kaldi and NeMo write it: ``recording channel start duration word ...``."""

import re

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading
from storyseam.formats.recognizers.channels import interleaved
from storyseam.formats.times import after, seconds

_NUMBER = r"\d++(?:[.,]\d*+)?"
_ROW = re.compile(
    rf"""\s*+ (?P<recording>\S++) \s++ (?P<channel>\S++) \s++ (?P<start>{_NUMBER})
    \s++ (?P<duration>{_NUMBER}) \s++ (?P<word>\S++)
    (?: \s++ (?:-?{_NUMBER}|<?NA>?) (?: \s++ \S++ \s++ (?P<speaker>\S++) | \s++ \S++ )? )? \s*+""",
    re.VERBOSE,
)
_NOT_SPEECH = ("<eps>", "<sil>", "!SIL", "<s>", "</s>", "<b>")
_NO_SPEAKER = (None, "NA", "<NA>", "unknown", "null")


def is_ctm(text: str) -> bool:
    rows = [_ROW.fullmatch(line) for line in text[:4000].split("\n")[:30] if _is_row(line)]
    matched = [row for row in rows if row and not row["word"].replace(".", "").isdigit()]
    return len(matched) > max(1, 0.7 * len(rows))


def read(text: str) -> Reading:
    reading = Reading(has_bare_times=True)
    channels: dict[str, list[Cue]] = {}
    recordings = set()
    for number, line in enumerate(text.split("\n"), start=1):
        if not (row := _ROW.fullmatch(line)):
            if _is_row(line):
                reading.warnings.append(f"line {number} is no row of CTM and is left out")
        elif row["word"] not in _NOT_SPEECH:
            start = seconds(row["start"])
            speaker = None if row["speaker"] in _NO_SPEAKER else row["speaker"]
            cue = Cue(
                row["word"], start, after(start, seconds(row["duration"])), speaker, inline=True
            )
            channels.setdefault(row["channel"], []).append(cue)
            recordings.add(row["recording"])
    if len(recordings) > 1:
        raise InputError(
            f"it holds {len(recordings)} recordings, each with its own clock. Split it by its "
            "first column."
        )
    reading.cues = interleaved(channels)
    reading.has_crosstalk = len(channels) > 1
    return reading


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(";;")
