"""Targets, texts and clocks."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import storyseam

WORDS_AN_HOUR = 10_000


@dataclass(frozen=True)
class Target:
    name: str
    value: float
    least: float = 0
    most: float = float("inf")

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        bound = f">= {self.least:g}" if self.least else f"<= {self.most:g}"
        return f"{self.name:<62}{self.value:>10.2f}{bound:>12}{'' if self.met else '  SHORT'}"


def talk(data: Path, words: int) -> list[str]:
    """So many words of television talk, as sentences. None is used twice."""
    sentences = _talk(data)
    ends = np.cumsum([len(sentence.split()) for sentence in sentences])
    return sentences[: np.searchsorted(ends, words) + 1]


@cache
def _talk(data: Path) -> list[str]:
    transcripts = storyseam.read_all(data / "speakers/cnn/train.jsonl.gz")
    return [sentence.text for transcript in transcripts for sentence in transcript.sentences]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


@cache
def matrix_flops() -> float:
    """The most that this machine's cores reach on a large float32 product."""
    square = np.ones((2048, 2048), np.float32)
    return 2 * len(square) ** 3 / min(seconds(np.matmul, square, square) for _ in range(10))
