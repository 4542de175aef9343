"""Times as files write them."""

import math
import re
from typing import Any

#: ``1:02``, ``01:02:03.5`` or ``0:1:4,140``.
CLOCK = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d{1,9})?"

_TIME = re.compile(
    r"(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d{1,12}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?)s?", re.ASCII
)


def seconds(value: Any) -> float | None:
    """Seconds from a number, a clock time or a number in a string. None if it is no time."""
    if type(value) is float:
        return value if math.isfinite(value) and value >= 0 else None
    match = _TIME.fullmatch(str(value).strip())
    if not match:
        return None
    hours, minutes, rest = match.groups("0")
    return round(int(hours) * 3600 + int(minutes) * 60 + float(rest.replace(",", ".")), 6)
