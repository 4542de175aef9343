"""``batch`` on two cores beside ``segment`` in one process, as whole commands on one archive."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.speed.cold import Cost, cost_of
from benchmarks.speed.common import WORDS_AN_HOUR, Target, talk

_HOURS = 200
#: The commands take turns, so that a busy spell on the machine slows both.
_ROUNDS = 3


def write_archive(data: Path, folder: Path, hours: int) -> list[Path]:
    """A file of plain text for each hour."""
    sentences = talk(data, hours * WORDS_AN_HOUR)
    paths = [folder / f"{hour}.txt" for hour in range(hours)]
    for path, rows in zip(paths, np.array_split(range(len(sentences)), hours), strict=True):
        path.write_text(" ".join(sentences[row] for row in rows))
    return paths


def run(data: Path) -> Iterator[Target]:
    commands = {"segment": ["--format=json"], "batch": ["--processes=2"]}
    with TemporaryDirectory() as folder:
        paths = write_archive(data, Path(folder), _HOURS)
        rounds = [
            [
                cost_of("-m", "storyseam", name, *paths, "-o", f"{folder}/{name}-{turn}/", *flags)
                for name, flags in commands.items()
            ]
            for turn in range(_ROUNDS)
        ]
    segment, batch = costs = [Cost(*medians) for medians in np.median(rounds, axis=0)]
    print(f"\nAn archive of {_HOURS} hours:")
    for name, cost in zip(commands, costs, strict=True):
        print(f"{name}: {cost.seconds:.1f} s, {cost.core_seconds:.1f} core-seconds", flush=True)
    speed = segment.seconds / batch.seconds
    yield Target("batch on two cores, over segment in one process", speed, least=1)
