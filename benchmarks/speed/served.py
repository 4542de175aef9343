"""A served request for an hour's programme, against the direct call of the SavedModel."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.common import WORDS_AN_HOUR, Target, seconds, talk
from storyseam.components.packaging.bundles import saved_model
from storyseam.scorer import TASKS
from storyseam.serving.client.connect import connect_scorer
from storyseam.serving.local.saved_model_scorer import SavedModelScorer
from storyseam.serving.server.launch import running_server

_REPEATS = 40


def run(data: Path) -> Iterator[Target]:
    sentences, exports = talk(data, WORDS_AN_HOUR), {t: saved_model("fast", t) for t in TASKS}
    folder = exports["stories"].parents[1]
    print()
    with running_server(folder) as server:
        for task in TASKS:
            scorers = [
                SavedModelScorer(exports[task]),
                connect_scorer(server.grpc, task),
                connect_scorer(server.rest, task),
            ]
            # In turn, so that other load on the machine falls on all three alike.
            rounds = [[seconds(s.score, sentences) for s in scorers] for _ in range(_REPEATS)]
            direct, grpc, rest = map(statistics.median, zip(*rounds, strict=True))
            print(f"{task}: direct {direct:.3f} s, gRPC {grpc:.3f} s, REST {rest:.3f} s")
            yield Target(f"{task} by gRPC, over the direct call", grpc / direct, most=1.3)
            yield Target(f"{task} by REST, over the direct call", rest / direct, most=1.3)
