"""Send 10,000 requests to the embedded server, and fail if one fails or its memory grows.

Usage: python benchmarks/serving_faults.py SERVING_FOLDER
"""

import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from storyseam.scorer import TaskScorer
from storyseam.serving.client.connect import connect_scorer
from storyseam.serving.protocol.versions import served_tasks
from storyseam.serving.server.launch import running_server

ROUNDS = 10
REQUESTS_A_ROUND = 1_000
CLIENTS = 4
#: Over the first round, in which the allocator and the thread pools fill.
MOST_GROWTH = 1.05


def main(folder: str) -> None:
    sizes = []
    with running_server(folder) as server, ThreadPoolExecutor(CLIENTS) as pool:
        urls, tasks = (server.grpc, server.rest), served_tasks(folder)
        scorers = [connect_scorer(url, task) for url in urls for task in tasks]
        for done in range(0, ROUNDS * REQUESTS_A_ROUND, REQUESTS_A_ROUND):
            seeds = range(done, done + REQUESTS_A_ROUND)
            list(pool.map(ask, [scorers[seed % len(scorers)] for seed in seeds], seeds))
            sizes.append(resident_megabytes(server.pid))
            print(f"{seeds.stop:6} requests: {sizes[-1]:.1f} MB", flush=True)
    if sizes[-1] > MOST_GROWTH * sizes[0]:
        sys.exit(f"Memory grew from {sizes[0]:.0f} to {sizes[-1]:.0f} MB.")


def ask(scorer: TaskScorer, seed: int) -> None:
    """Each request has words and a shape of its own, so that no cache can stay small by luck."""
    generator = random.Random(seed)
    sentences = [
        " ".join(generator.randbytes(3).hex() for _ in range(generator.randint(1, 30)))
        for _ in range(generator.randint(1, 100))
    ]
    assert len(scorer.score(sentences).values) == len(sentences)


def resident_megabytes(pid: int) -> float:
    (kilobytes,) = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6


if __name__ == "__main__":
    main(sys.argv[1])
