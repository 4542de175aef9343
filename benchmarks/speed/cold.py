"""The whole command, from a cold start: on an hour's programme, and on very long transcripts."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.common import WORDS_AN_HOUR, Target, talk

# A child's peak memory begins at its parent's, so a small process starts it.
_METER = """if True:
    import resource, subprocess, sys, time
    began = time.perf_counter()
    subprocess.run(sys.argv[1:], check=True, capture_output=True)
    print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3)
"""


def seconds_and_megabytes(*arguments: object, repeats: int = 1) -> tuple[float, float]:
    """Of Python with these arguments: the medians."""
    command = [sys.executable, "-c", _METER, sys.executable, *map(str, arguments)]
    runs = [map(float, subprocess.check_output(command).split()) for _ in range(repeats)]
    seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
    return seconds, megabytes


def run(data: Path) -> Iterator[Target]:
    tensorflow, _ = seconds_and_megabytes("-c", "import tensorflow", repeats=5)
    print(f"\nimport tensorflow: {tensorflow:.2f} s")
    costs = []
    with TemporaryDirectory() as folder:
        for words in (1, WORDS_AN_HOUR, 100_000, 1_000_000):
            path = Path(folder, "talk.txt")
            path.write_text(" ".join(talk(data, words)))
            costs.append(seconds_and_megabytes("-m", "storyseam", "segment", path, repeats=5))
            print(
                f"segment, {words:,} words: {costs[-1][0]:.2f} s, {costs[-1][1]:.0f} MB", flush=True
            )
    (start, _), hour, (long, _), longest = costs
    yield Target("cold hour, over import tensorflow", hour[0] / tensorflow, most=0.25)
    yield Target("cold hour, MB", hour[1], most=400)
    yield Target(
        "a million words over 100,000, beyond start-up",
        (longest[0] - start) / (long - start),
        most=12,
    )
    yield Target("a million words, MB", longest[1], most=2000)
