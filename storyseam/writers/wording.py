"""Times and counts, as people read them."""


def clock(seconds: float) -> str:
    """``M:SS``, or ``H:MM:SS`` from one hour on, rounded down."""
    minutes, second = divmod(max(int(seconds), 0), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
