"""Reasons not to serve a candidate, and signs that the data has changed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice

import numpy as np

from storyseam import storage
from storyseam.components.artifacts import Evaluation
from storyseam.components.training.trained_scorer import TrainedScorer
from storyseam.errors import ModelError
from storyseam.scorer import Task, scorer_arguments
from storyseam.serving.client.connect import connect_scorer
from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from storyseam.serving.server.launch import running_server
from storyseam.transcript import Sentence, Transcript

_CHECKED_TRANSCRIPTS = 3
_LARGEST_DIFFERENCE = 1e-3
_SERVER_SECONDS = 600
_SAMPLE = Transcript("sample", (Sentence("The road is closed."), Sentence("Now to sport.")))

Statistics = Mapping[str, Mapping[str, int]]


def regressions(candidate: Evaluation, served: Evaluation, tolerance: float) -> Iterator[str]:
    before = served.scores()["validation"]
    now = candidate.scores()["validation"]
    # With no true boundary, F1 falls from 1 to 0 at one false alarm.
    cut = {corpus: scores for corpus, scores in now.items() if scores["hits"] + scores["misses"]}
    for corpus, scores in (cut or now).items():
        new, old = scores["f1"], before[corpus]["f1"]
        if new < old - tolerance:
            yield f"its validation F1 on {corpus} is {new:.3f}, and the served model's {old:.3f}"


def serving_faults(
    serving_folder: str,
    task: Task,
    transcripts: Iterable[Transcript] = (_SAMPLE,),
    trainer: TrainedScorer | None = None,
) -> Iterator[str]:
    """Load the folder's version 1 in a server of its own, and score some transcripts there.

    The scores must be the ``trainer``'s, if that is still at hand.
    """
    with storage.local_copy(serving_folder) as folder:
        yield from _serving_faults(folder, task, transcripts, trainer)


def _serving_faults(
    serving_folder: str,
    task: Task,
    transcripts: Iterable[Transcript],
    trainer: TrainedScorer | None,
) -> Iterator[str]:
    try:
        with (
            running_server(serving_folder) as server,
            closing(connect_scorer(server.grpc, task, timeout=_SERVER_SECONDS)) as served,
        ):
            for transcript in islice(transcripts, _CHECKED_TRANSCRIPTS):
                request = scorer_arguments(transcript.unlabelled())
                values = served.score(*request).values
                difference = np.abs(values - trainer.score(*request)).max() if trainer else 0
                if not difference <= _LARGEST_DIFFERENCE:
                    yield f"served, its scores are {difference:.3g} from the trainer's"
                    return
    except ModelError as error:
        yield f"it does not serve: {error}"
        return
    if missing := ops_outside_stock_server(f"{serving_folder}/{task}/1"):
        yield f"it needs {', '.join(missing)}, which a stock TF Serving lacks"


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
