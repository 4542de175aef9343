"""Beside the slower peers."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.common import Target
from benchmarks.speed.throughput import race


def run(data: Path) -> Iterator[Target]:
    ours = ["fast, stories and turns", "accurate, stories"]
    peers = ["NLTK TextTiling", "chonkie, MiniLM", "LangChain, MiniLM"]
    with_turns, accurate, tiling, *minilm = race(data, ours + peers)
    yield Target("fast with turns, over TextTiling", with_turns / tiling, least=30)
    yield Target("accurate, over the quicker peer with MiniLM", accurate / max(minilm), least=1)
