"""Times as JSON has them: numbers, strings, protobuf's and ISO 8601's durations, and dates."""

import re
from typing import Any

from storyseam.formats.times import UNITS, TimeReader, is_bare, seconds

_NUMBER = r"(\d{1,12}(?:\.\d{1,12})?)"
_ISO_DURATION = re.compile(rf"PT(?:{_NUMBER}H)?(?:{_NUMBER}M)?(?:{_NUMBER}S)?")
_UNITS_BY_ENDING = {
    "ms": "ms",
    "millis": "ms",
    "milliseconds": "ms",
    "ticks": "ticks",
    "seconds": "s",
    "sec": "s",
}


class JsonTimes:
    """Reads one file's times, and notes whether any of them stated its unit."""

    def __init__(self, unit: str | None, read_clock: TimeReader) -> None:
        self._unit, self._read_clock = unit, read_clock
        self._units: dict[str, str | None] = {}
        self.are_bare = True

    def __call__(self, key: str, value: Any) -> float | None:
        if type(value) in (int, float) or (isinstance(value, str) and is_bare(value)):
            if key not in self._units:
                stated = (unit for end, unit in _UNITS_BY_ENDING.items() if key.endswith(end))
                self._units[key] = next(stated, self._unit)
            unit, time = self._units[key], seconds(value)
            if unit is None or time is None:
                return time
            self.are_bare = False
            return time if unit == "s" else round(time * UNITS[unit], 6)
        time = self._stated(value)
        self.are_bare &= time is None
        return time

    def _stated(self, value: Any) -> float | None:
        if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:
            whole, nanos = (seconds(value.get(key, 0)) for key in ("seconds", "nanos"))
            return None if whole is None or nanos is None else round(whole + nanos / 1e9, 6)
        if not isinstance(value, str):
            return None
        if match := _ISO_DURATION.fullmatch(value):
            hours, minutes, rest = map(float, match.groups("0"))
            return round(3600 * hours + 60 * minutes + rest, 6)
        return self._read_clock(value)
