"""The time of a served request for an hour's programme, against the direct call.

Usage: python benchmarks/serving_overhead.py SERVING_FOLDER TRANSCRIPT
"""

import itertools
import statistics
import sys
import time

from storyseam.formats import read_all
from storyseam.scoring import Scorer
from storyseam.serving.connect import connect_scorer
from storyseam.serving.launch import running_server
from storyseam.serving.saved_model_scorer import SavedModelScorer
from storyseam.serving.versions import served_tasks, version_folders

WORDS_AN_HOUR = 10_000
REPEATS = 30


def main(folder: str, transcript: str) -> None:
    sentences = an_hour_of(transcript)
    print(f"{len(sentences)} sentences; median of {REPEATS} calls")
    with running_server(folder) as server:
        for task, base in served_tasks(folder).items():
            _, newest = max(version_folders(base).items())
            scorers: dict[str, Scorer] = {
                "direct": SavedModelScorer(newest),
                "gRPC": connect_scorer(server.grpc, task),
                "REST": connect_scorer(server.rest, task),
            }
            # In turn, so that other load on the machine falls on all three alike.
            rounds = [[seconds(s, sentences) for s in scorers.values()] for _ in range(REPEATS)]
            medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
            for name, median in zip(scorers, medians, strict=True):
                print(f"{task:9}{name:7}{1000 * median:8.1f} ms{median / medians[0]:6.2f}x")


def an_hour_of(path: str) -> list[str]:
    """The file's first sentences, repeated if it is short."""
    texts = (sentence.text for transcript in read_all(path) for sentence in transcript.sentences)
    sentences, words = [], 0
    for text in itertools.cycle(texts):
        if words >= WORDS_AN_HOUR:
            break
        sentences.append(text)
        words += len(text.split())
    return sentences


def seconds(scorer: Scorer, sentences: list[str]) -> float:
    start = time.perf_counter()
    scorer.score(sentences)
    return time.perf_counter() - start


if __name__ == "__main__":
    main(*sys.argv[1:])
