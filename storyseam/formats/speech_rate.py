"""People speak two to four words a second, which shows up a wrong unit of time."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from storyseam.errors import InputError
from storyseam.formats.cues import Cue, Reading, Word
from storyseam.formats.times import UNITS

#: In seconds a word. A cue may stay up long after its words, but hundredths taken for seconds give
#: 25 or more.
_SLOWEST, _USUAL, _FASTEST = 20.0, 0.4, 0.125
#: Fewer words than this prove little: Whisper gives one word in a silence 30 seconds.
_ENOUGH_WORDS = 20
_MOST_CUES = 2000
#: A time past this counts from 1970, not from the start of the recording.
_DATE_SECONDS = 1e9


def settle(reading: Reading, time_unit: str | None) -> None:
    """Bring the times to seconds from the start. Refuse or warn if they cannot be right."""
    pace = seconds_a_word(reading.cues)
    unit = "s"
    if reading.has_bare_times:
        is_whole = all(time.is_integer() for cue in reading.cues for time in cue[1:3] if time)
        is_likely = is_whole and pace is not None and pace > _SLOWEST
        unit = time_unit or (reading.likely_unit if is_likely else None) or "s"
    origin = min((cue.start for cue in reading.cues if cue.start is not None), default=0)
    origin = origin if origin * UNITS[unit] > _DATE_SECONDS else 0
    if unit != "s" or origin:
        reading.cues = [_rescaled(cue, origin, UNITS[unit]) for cue in reading.cues]
    if pace is None or not (fault := _fault(pace * UNITS[unit], reading)):
        return
    fitting = min(UNITS, key=lambda name: abs(math.log(max(pace, 1e-9) * UNITS[name] / _USUAL)))
    if not reading.has_bare_times or fitting == unit:
        reading.warnings.append(f"{fault}. Check the times, which are kept as they are")
    elif time_unit:
        reading.warnings.append(f"with --time-unit {unit}, {fault}. Try --time-unit {fitting}")
    else:
        raise InputError(
            f"it does not state its unit of time, and in {unit} {fault}. Pass --time-unit: "
            f"{fitting} fits best, of {', '.join(UNITS)}."
        )


def seconds_a_word(cues: Sequence[Cue]) -> float | None:
    """In the median cue, so that silences and a few broken times change nothing."""
    sample = [cue for cue in cues[:_MOST_CUES] if cue.start is not None and cue.text.strip()]
    spans = [(cue, cue.end) for cue in sample if cue.end and cue.end > (cue.start or 0)]
    if len(spans) < len(sample) / 2:
        spans = [(cue, after.start) for cue, after in pairwise(sample) if after.start]
    paces = [(end - (cue.start or 0)) / _words(cue.text) for cue, end in spans]
    paces = [pace for pace in paces if pace > 0]
    return median(paces) if paces else None


def _words(text: str) -> float:
    """Chinese, Japanese and Thai have no spaces to count."""
    return max(len(text.split()), 0 if text.isascii() else len(text) / 8)


def _fault(pace: float, reading: Reading) -> str | None:
    cues = reading.cues[:_MOST_CUES]
    is_sure = sum(_words(cue.text) for cue in cues) >= _ENOUGH_WORDS
    # Between the starts of a few turns there may be long silences.
    is_within_cues = reading.has_bare_times or any(cue.end for cue in cues[:-1] or cues)
    if is_within_cues and pace > _SLOWEST * (1 if is_sure else 4):
        return f"its times give each word {pace:,.0f} seconds, which is no speech"
    # A short word alone may take a tenth of a second.
    is_words = sum(" " in cue.text.strip() for cue in cues) < len(cues) / 2
    if is_sure and pace < _FASTEST / (3 if is_words else 1):
        return f"its times give {1 / pace:,.0f} words a second, which is no speech"
    return None


def _rescaled(cue: Cue, origin: float, unit: float) -> Cue:
    def seconds(time: float | None) -> float | None:
        return None if time is None else max(round((time - origin) * unit, 6), 0.0)

    words = [Word(text, seconds(start), seconds(end)) for text, start, end in cue.words]
    return cue._replace(start=seconds(cue.start), end=seconds(cue.end), words=words)
