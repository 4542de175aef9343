"""The whole command, from a cold start: on an hour's programme, and on very long transcripts."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.speed.common import WORDS_AN_HOUR, Target, talk

_WORDS = (1, WORDS_AN_HOUR, 100_000, 1_000_000)
#: 100,000 words take less time than the start-up, so the sizes take turns, many times.
_ROUNDS = 9

# A child's peak memory begins at its parent's, so a small process starts it.
_METER = """if True:
    import resource, subprocess, sys, time
    began = time.perf_counter()
    subprocess.run(sys.argv[1:], check=True, capture_output=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1e3)
"""


class Cost(NamedTuple):
    seconds: float
    core_seconds: float
    megabytes: float


def cost_of(*arguments: object, repeats: int = 1) -> Cost:
    """Of Python with these arguments: the medians."""
    command = [sys.executable, "-c", _METER, sys.executable, *map(str, arguments)]
    runs = [map(float, subprocess.check_output(command).split()) for _ in range(repeats)]
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def run(data: Path) -> Iterator[Target]:
    tensorflow = cost_of("-c", "import tensorflow", repeats=5).seconds
    print(f"\nimport tensorflow: {tensorflow:.2f} s")
    with TemporaryDirectory() as folder:
        paths = {words: Path(folder, f"{words}.txt") for words in _WORDS}
        for words, path in paths.items():
            path.write_text(" ".join(talk(data, words)))
        rounds = [
            [cost_of("-m", "storyseam", "segment", path) for path in paths.values()]
            for _ in range(_ROUNDS)
        ]
    costs = [Cost(*medians) for medians in np.median(rounds, axis=0)]
    for words, cost in zip(_WORDS, costs, strict=True):
        print(f"{words:,} words: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB", flush=True)
    start, hour, long, longest = costs
    yield Target("cold hour, over import tensorflow", hour.seconds / tensorflow, most=0.25)
    yield Target("cold hour, MB", hour.megabytes, most=400)
    yield Target(
        "a million words over 100,000, beyond start-up",
        (longest.seconds - start.seconds) / (long.seconds - start.seconds),
        most=12,
    )
    yield Target("a million words, MB", longest.megabytes, most=2000)
