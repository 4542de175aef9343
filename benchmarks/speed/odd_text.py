"""Text that is all sentences, or has none, beside ordinary talk of the same size."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import storyseam
from benchmarks.speed.common import Target, seconds, talk

_WORDS, _ROUNDS = 40_000, 3


def texts(ordinary: str) -> dict[str, str]:
    words = re.findall(r"[A-Za-z]+", ordinary)
    units = {
        "ordinary": ordinary,
        "one-word sentences": " ".join(f"{word.capitalize()}." for word in words),
        "long one-word sentences": " ".join(f"{w.capitalize()}." for w in words if len(w) > 9),
        "one word again and again": "Yes.",
        "a word to a paragraph": "\n\n".join(words),
        "no punctuation": " ".join(words).lower(),
        "no spaces": "".join(words),
        "commas alone": ", ".join(words),
    }
    size = len(ordinary)
    return {name: (f"{unit} " * (size // len(unit) + 1))[:size] for name, unit in units.items()}


def run(data: Path) -> Iterator[Target]:
    segmenter, spent = storyseam.load(), {}
    print(f"\nText of the size of {_WORDS:,} words:")
    with warnings.catch_warnings(action="ignore"):
        for name, text in texts(" ".join(talk(data, _WORDS))).items():
            spent[name] = min(seconds(segmenter.segment, text) for _ in range(_ROUNDS))
            print(f"  {name}: {spent[name]:.2f} s", flush=True)
    worst = max(spent.values()) / spent["ordinary"]
    yield Target("one-word sentences or none, over ordinary text: the worst", worst, most=3)
