"""Times as files write them: clock times, bare numbers, dates, and time codes with frames."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from storyseam.errors import InputError

#: ``1:02``, ``01:02:03.5`` or ``0:1:4,140``.
CLOCK = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d{1,9})?"
#: ``01:02:03:24``. A semicolon marks drop-frame counting.
TIME_CODE = r"\d{1,2}[:;]\d\d[:;]\d\d[:;]\d{2,3}"
#: Seconds in each unit. A tick is Microsoft's 100 nanoseconds.
UNITS = {"s": 1.0, "cs": 1e-2, "ms": 1e-3, "us": 1e-6, "ticks": 1e-7, "ns": 1e-9}

_TIME = re.compile(
    r"(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d{1,19}(?:[.,]\d{0,30})?(?:[eE][-+]?0?\d)?)s?", re.ASCII
)
_TIME_CODE = re.compile(TIME_CODE, re.ASCII)
_LARGEST = 1e20
_USUAL_FRAME_RATES = (25, 30, 50, 60, 120, 1000)
_NTSC = 1000 / 1001


def seconds(value: Any) -> float | None:
    """Seconds from a number, a clock time or a number in a string. None if it is no time."""
    if type(value) in (float, int):
        return float(value) if 0 <= value < _LARGEST else None
    match = _TIME.fullmatch(value.strip()) if isinstance(value, str) else None
    if not match:
        return None
    hours, minutes, rest = match.groups("0")
    return round(int(hours) * 3600 + int(minutes) * 60 + float(rest.replace(",", ".")), 6)


def is_bare(value: Any) -> bool:
    """Whether a time is a number that names no unit."""
    return not isinstance(value, str) or not (":" in value or value.rstrip().endswith(("s", "S")))


def after(start: float | None, duration: float | None) -> float | None:
    return None if start is None or duration is None else round(start + duration, 6)


def frame_seconds(code: str, rate: float, drops_frames: bool) -> float:
    """A time code counts whole frames a second, also at a rate such as 29.97.

    Drop-frame counting keeps up with the clock by skipping two numbers in nine minutes of ten.
    """
    hours, minutes, whole, frames = map(int, re.split("[:;]", code))
    minutes += 60 * hours
    counted = math.ceil(rate)
    frames += (60 * minutes + whole) * counted
    if drops_frames and counted % 30 == 0:
        frames -= counted // 15 * (minutes - minutes // 10)
        rate = counted * _NTSC
    return round(frames / rate, 3)


class TimeReader:
    """Reads the times of one file, in which time codes do not say how long a frame is.

    Without ``frame_rate``, it takes the lowest usual rate that has room for the file's frames.
    """

    def __init__(self, values: Iterable[Any], frame_rate: float | None) -> None:
        codes = (value for value in values if _is_time_code(value))
        highest = max((int(re.split("[:;]", code)[3]) for code in codes), default=0)
        if frame_rate and highest >= math.ceil(frame_rate):
            raise InputError(
                f"a time code ends in frame {highest}, which --frame-rate {frame_rate:g} has no "
                "room for. Give the video's own rate."
            )
        self._given, self._highest = frame_rate, highest

    def __call__(self, value: Any) -> float | None:
        if not _is_time_code(value):
            time = seconds(value)
            return _since_1970(value) if time is None and isinstance(value, str) else time
        drops_frames = ";" in value
        rates = (30, 60, 120, 1000) if drops_frames else _USUAL_FRAME_RATES
        rate = self._given or next(rate for rate in rates if rate > self._highest)
        return frame_seconds(value, rate, drops_frames)


def _since_1970(date: str) -> float | None:
    try:
        moment = datetime.fromisoformat(date)
        return seconds(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        return None


def _is_time_code(value: Any) -> bool:
    return isinstance(value, str) and bool(_TIME_CODE.fullmatch(value))
