"""The figures of docs/live.md: F1 against delay, the channels of one core, and memory."""

import argparse
import pickle
import textwrap
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import storyseam
from benchmarks.accuracy import BROADCASTS
from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.evaluation.metrics import (
    Counts,
    calibration_error,
    match_boundaries,
    matched_predictions,
)

Caption = tuple[str, float | None, float | None]
Corpora = dict[str, list[storyseam.Transcript]]

#: Two lines of television captions.
CAPTION_CHARACTERS = 64
WORDS_A_SECOND = 3
#: By delay, the least share of ``segment``'s F1.
LEAST_SHARES = {100: 0.95, 30: 0.85}
MOST_MEDIAN_DELAY = 70
CHANNELS = 500
MOST_MEMORY_GROWTH = 1.1


@dataclass
class Tally:
    near: dict[str, Counts] = field(default_factory=dict)
    exact: dict[str, Counts] = field(default_factory=dict)
    delays: list[int] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)
    matched: list[bool] = field(default_factory=list)

    def add(self, corpus: str, true: list[int], found: list[int], confidences: list[float]) -> None:
        for counts, tolerance in ((self.near, TOLERANCE_WORDS), (self.exact, 0)):
            counts[corpus] = counts.get(corpus, Counts()) + match_boundaries(true, found, tolerance)
        self.confidences += confidences
        self.matched += matched_predictions(true, found, TOLERANCE_WORDS)

    @property
    def f1(self) -> float:
        return float(np.mean([counts.f1 for counts in self.near.values()]))

    def row(self, name: object, whole: "Tally") -> str:
        exact = np.mean([counts.f1 for counts in self.exact.values()])
        error = calibration_error(self.confidences, self.matched)
        each = " ".join(f"{counts.f1:.3f}" for counts in self.near.values())
        return (
            f"{name:>7} {self.f1:.3f} {self.f1 / whole.f1:.3f} {np.median(self.delays or 0):6.0f} "
            f"{exact:.3f} {error:.3f} | {each}"
        )


def captions_of(transcript: storyseam.Transcript) -> Iterator[Caption]:
    """Each sentence in lines, which share its time by their lengths."""
    for sentence in transcript.sentences:
        lines = textwrap.wrap(
            sentence.text, CAPTION_CHARACTERS, break_long_words=False, break_on_hyphens=False
        )
        times: Any = [None] * (len(lines) + 1)
        if sentence.start is not None and sentence.end is not None:
            shares = np.cumsum([0, *map(len, lines)]) / sum(map(len, lines))
            times = (sentence.start + shares * (sentence.end - sentence.start)).tolist()
        yield from zip(lines, times, times[1:], strict=False)


def tally(segmenter: storyseam.Segmenter, corpora: Corpora, delay: int | None) -> Tally:
    """With no delay, of ``segment``."""
    counted = Tally()
    for corpus, transcripts in corpora.items():
        for transcript in transcripts:
            positions = np.cumsum([0, *(sentence.word_count for sentence in transcript.sentences)])
            if delay is None:
                stories = segmenter.segment(transcript.unlabelled(), turns=False).stories[1:]
                found = positions[[story.first_sentence for story in stories]].tolist()
                confidences = [story.confidence for story in stories]
            else:
                stream = segmenter.stream(delay_words=delay, turns=False)
                events = [e for caption in captions_of(transcript) for e in stream.push(*caption)]
                boundaries = [e for e in events + stream.close() if e["event"] == "boundary"]
                found = [event["first_word"] for event in boundaries]
                confidences = [event["confidence"] for event in boundaries]
                counted.delays += [e["heard_words"] - e["first_word"] for e in boundaries]
            counted.add(corpus, positions[transcript.story_starts()].tolist(), found, confidences)
    return counted


def accuracy(segmenter: storyseam.Segmenter, corpora: Corpora, options: Any) -> bool:
    print("  delay F1    share median exact calibration error |", *corpora)
    whole, live = tally(segmenter, corpora, None), {}
    print(whole.row("segment", whole))
    for delay in options.delays:
        live[delay] = tally(segmenter, corpora, delay)
        print(live[delay].row(delay, whole), flush=True)
        if options.plot:
            plot(whole, dict(sorted(live.items())), options.plot)
    is_prompt = 100 not in live or np.median(live[100].delays) <= MOST_MEDIAN_DELAY
    return is_prompt and all(t.f1 >= LEAST_SHARES.get(d, 0) * whole.f1 for d, t in live.items())


def plot(whole: Tally, live: dict[int, Tally], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    f1 = [counted.f1 for counted in live.values()]
    axes.axhline(whole.f1, color="grey", linestyle="--", label="segment, on the whole programme")
    axes.plot(list(live), f1, "o-", label="live, by --delay-words")
    medians = [np.median(counted.delays) for counted in live.values()]
    axes.plot(medians, f1, "s:", label="the same runs, by their median delay")
    axes.set(xlabel="Delay in words (about three a second)", ylabel="F1 at 50 words", xlim=0)
    axes.set_title(", ".join(whole.near), fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)


def endless(corpora: Corpora, skipped: int = 0) -> Iterator[Caption]:
    """The programmes again and again, after the first ``skipped``."""
    transcripts = [transcript for each in corpora.values() for transcript in each]
    for index in count(skipped):
        yield from captions_of(transcripts[index % len(transcripts)])


def channels(segmenter: storyseam.Segmenter, corpora: Corpora, options: Any) -> bool:
    """The channels take turns. Time counts once their windows are full, and for all threads."""
    filling, timed = 170, 16
    feeds = [list(islice(endless(corpora, at), filling + timed)) for at in range(options.channels)]
    carried = []
    for settings in ({}, {"delay_words": 30}):
        streams = [segmenter.stream(**settings) for _ in feeds]
        for stream, feed in zip(streams, feeds, strict=True):
            stream.push("\n".join(text for text, *_ in feed[:filling]))
        began = time.process_time()
        for step in range(filling, filling + timed):
            for stream, feed in zip(streams, feeds, strict=True):
                stream.push(*feed[step])
        words = sum(len(text.split()) for feed in feeds for text, *_ in feed[filling:])
        carried.append(words / (time.process_time() - began) / WORDS_A_SECOND)
        print(f"{settings or 'defaults'}: {carried[-1]:,.0f} channels on one core", flush=True)
    return carried[0] >= CHANNELS


def memory(segmenter: storyseam.Segmenter, corpora: Corpora, options: Any) -> bool:
    stream, feed, words, sizes = segmenter.stream(), endless(corpora), 0, []
    for goal in (100_000, 1_000_000):
        began, before, largest = time.process_time(), words, 0
        while words < goal:
            text = "\n".join(text for text, *_ in islice(feed, options.at_once))
            words += len(text.split())
            if stream.push(text):
                largest = max(largest, len(pickle.dumps(stream)))
        sizes.append(psutil.Process().memory_info().rss)
        cost = (time.process_time() - began) / (words - before)
        print(
            f"{goal:,} words: {sizes[-1] / 1e6:.0f} MB, {cost * 1e3:.2f} ms a word, "
            f"and a pickle of {largest / 1e3:.0f} kB at most",
            flush=True,
        )
    return sizes[1] <= MOST_MEMORY_GROWTH * sizes[0]


def main() -> None:
    parts = {part.__name__: part for part in (memory, channels, accuracy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds stories/NAME/test.jsonl.gz")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--model", default="fast")
    parser.add_argument("--split", default="test")
    parser.add_argument("--corpora", nargs="+", default=BROADCASTS)
    parser.add_argument("--delays", nargs="+", type=int, default=[15, 30, 60, 100])
    parser.add_argument("--channels", type=int, default=CHANNELS)
    parser.add_argument("--at-once", type=int, default=1, help="captions in a push, for memory")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    paths = {n: options.data / f"stories/{n}/{options.split}.jsonl.gz" for n in options.corpora}
    corpora = {name: storyseam.read_all(path) for name, path in paths.items() if path.exists()}
    segmenter = storyseam.load(options.model)
    if missed := [name for name in options.only if not parts[name](segmenter, corpora, options)]:
        raise SystemExit(f"Short of the target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
