"""Rolling and roll-up captions show each line again while the next ones arrive."""

from collections.abc import Sequence

#: Roll-up captions have at most four rows.
_MOST_ROWS = 4
#: Nothing is said in a cue this short; YouTube uses it to hold a line for 10 ms.
_FLASH_SECONDS = 0.05


def count_repeats(
    cues: Sequence[Sequence[str]], durations: Sequence[float], is_known: bool = False
) -> list[int]:
    """For each cue, how many of its first lines were already on screen.

    People repeat themselves too, so lines go only in a file that rolls, and a cue's last line goes
    only where the cue cannot have brought anything new. One rolling cue is proof if the file
    ``is_known`` to come from a recognizer that rolls.
    """
    filled = [[line for line in lines if line] for lines in cues]
    before = [[], *filled]
    rolled = [
        _overlap(shown, lines, len(own) - 1)
        for shown, lines, own in zip(before, cues, filled, strict=False)
    ]
    rolling = sum(count > 0 for count in rolled)
    if rolling < (1 if is_known else 2) or rolling < sum(len(own) > 1 for own in filled) / 3:
        return [0] * len(cues)
    for index, (shown, lines) in enumerate(zip(before, cues, strict=False)):
        is_cleared = bool(lines) and not lines[-1] and len(filled[index]) == 1
        if is_cleared or len(lines) < len(shown) or 0 < durations[index] < _FLASH_SECONDS:
            rolled[index] = _overlap(shown, lines, len(filled[index]))
    return rolled


def _overlap(shown: Sequence[str], lines: Sequence[str], most: int) -> int:
    counts = range(min(most, len(shown), _MOST_ROWS), 0, -1)
    return next((count for count in counts if shown[-count:] == lines[:count]), 0)
