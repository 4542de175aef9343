"""Reasons not to serve a candidate, and signs that the data has changed."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import islice

import numpy as np

from storyseam.components.artifacts import Evaluation, Export, Programmes, Vocabulary, Weights
from storyseam.components.training.trained_scorer import TrainedScorer
from storyseam.errors import ModelError
from storyseam.scorer import Task, evidence_of
from storyseam.serving.client.connect import connect_scorer
from storyseam.serving.server.launch import running_server

_CHECKED_TRANSCRIPTS = 3
_LARGEST_DIFFERENCE = 1e-3
_SERVER_SECONDS = 600

Statistics = Mapping[str, Mapping[str, int]]


def regressions(candidate: Evaluation, served: Evaluation, tolerance: float) -> Iterator[str]:
    before = served.scores()["validation"]
    for corpus, scores in candidate.scores()["validation"].items():
        new, old = scores["f1"], before[corpus]["f1"]
        if new < old - tolerance:
            yield f"its validation F1 on {corpus} is {new:.3f}, and the served model's {old:.3f}"


def serving_faults(
    export: Export, weights: Weights, vocabulary: Vocabulary, held_out: Programmes, task: Task
) -> Iterator[str]:
    """Load the export in a server of its own, and compare its answers with the trainer's."""
    trained = TrainedScorer(weights, vocabulary)
    try:
        with (
            running_server(export.uri) as server,
            closing(connect_scorer(server.grpc, task, timeout=_SERVER_SECONDS)) as served,
        ):
            for _, transcript in islice(held_out.transcripts("validation"), _CHECKED_TRANSCRIPTS):
                request = (
                    [s.text for s in transcript.sentences],
                    evidence_of(transcript.unlabelled()),
                )
                difference = np.abs(served.score(*request).values - trained.score(*request)).max()
                if not difference <= _LARGEST_DIFFERENCE:
                    yield f"served, its scores are {difference:.3g} from the trainer's"
                    return
    except ModelError as error:
        yield f"it does not serve: {error}"


def drift(now: Statistics, before: Statistics, limit: float) -> Iterator[str]:
    """An archive is meant to grow, so only its shrinking is flagged."""
    for corpus in sorted(before.keys() - now.keys()):
        yield f"{corpus} is gone"
    for corpus in sorted(now.keys() & before.keys()):
        new, old = now[corpus], before[corpus]
        if new["words"] < (1 - limit) * old["words"]:
            yield f"{corpus} shrank from {old['words']:,} words to {new['words']:,}"
        for name, unit in (("a sentence", "sentences"), ("a story or turn", "spans")):
            length, old_length = new["words"] / new[unit], old["words"] / old[unit]
            if abs(length - old_length) > limit * old_length:
                yield f"in {corpus}, {name} has {length:.1f} words, where it had {old_length:.1f}"
        share, old_share = (counts["punctuated"] / counts["sentences"] for counts in (new, old))
        if abs(share - old_share) > limit:
            yield f"in {corpus}, {share:.0%} of sentences end in a mark, where {old_share:.0%} did"
