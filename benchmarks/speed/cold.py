"""The whole command, from a cold start: on an hour's programme, and on a million words."""

import compileall
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import storyseam
from benchmarks.speed.common import WORDS_AN_HOUR, Target, talk

#: The commands take turns, so that a busy spell on the machine slows them all.
_ROUNDS = 3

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
    # As an install does, and as TensorFlow's modules are.
    for package in ("storyseam", "storyseam/serving"):
        compileall.compile_dir(Path(storyseam.__file__).parents[1] / package, quiet=2)
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("hour.txt", "million.txt")]
        for words, path in zip((WORDS_AN_HOUR, 1_000_000), paths, strict=True):
            path.write_text(" ".join(talk(data, words)))
        rounds = [
            [
                cost_of("-c", "import tensorflow"),
                cost_of("-m", "storyseam", "segment", paths[0], repeats=3),
            ]
            for _ in range(_ROUNDS)
        ]
        million = cost_of("-m", "storyseam", "segment", paths[1])
    tensorflow, hour = (Cost(*medians) for medians in np.median(rounds, axis=0))
    print(f"\nimport tensorflow: {tensorflow.seconds:.2f} s")
    for name, cost in (("an hour", hour), ("a million words", million)):
        print(f"segment, {name}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB", flush=True)
    growth, start = million.megabytes / hour.megabytes, hour.seconds / tensorflow.seconds
    yield Target("peak memory for a million words, over that for 10,000", growth, most=1.5)
    yield Target("a cold segment of an hour, over import tensorflow", start, most=0.12)
