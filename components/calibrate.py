"""Choose the decoder's settings on validation data. Every corpus counts the same."""

from collections import defaultdict
from itertools import product, starmap

import numpy as np

from storyseam import storage
from storyseam.components.artifacts import Bundle, Decoder, Programmes, Topics, Vocabulary, Weights
from storyseam.components.settings.training import Decoding
from storyseam.components.training.gap_decoders import (
    THRESHOLDS,
    Corpora,
    Scored,
    Settings,
    fit_gap_decoders,
    has_enough,
    mean_f1,
)
from storyseam.components.training.trained_scorer import TrainedScorer
from storyseam.decoding.by_settings import decode_topic_scores
from storyseam.evaluation.metrics import Counts, match_boundaries
from storyseam.scorer import Task, scorer_arguments, true_starts

#: Of each corpus. It bounds this stage's memory.
MOST_WORDS = 200_000


def calibrate(
    output: Decoder,
    weights: Weights,
    vocabulary: Vocabulary,
    topics: Topics | None,
    start: Bundle | None,
    held_out: Programmes,
    task: Task,
    decoding: Decoding,
) -> None:
    corpora = _with_a_say(_score(TrainedScorer(weights, vocabulary), held_out, task))
    usual = start.decoder() if start else None
    if topics:
        f1, settings = _topic_decoder(corpora, topics, decoding)
    elif task == "speakers":
        fixed = usual["threshold"] if usual and not has_enough(corpora) else None
        f1, settings = _turn_decoder(corpora, decoding.threshold or fixed)
    else:
        f1, settings = fit_gap_decoders(corpora, usual, decoding)
    storage.write_json(output / "decoder.json", settings)
    storage.write_json(output / "validation.json", {"f1": f1})


def _score(scorer: TrainedScorer, held_out: Programmes, task: Task) -> Corpora:
    corpora: dict[str, list[Scored]] = defaultdict(list)
    words: dict[str, int] = defaultdict(int)
    for corpus, transcript in held_out.transcripts("validation"):
        if words[corpus] < MOST_WORDS:
            hidden, true = transcript.unlabelled(), true_starts(transcript, task)
            scores = scorer.outputs(*scorer_arguments(hidden))
            positions = np.cumsum([0, *(s.word_count for s in hidden.sentences)])
            corpora[corpus].append(Scored(hidden.sentences, scores, positions[:-1], true))
            words[corpus] += positions[-1]
    return corpora


def _with_a_say(corpora: Corpora) -> Corpora:
    """With no true boundary, F1 falls from 1 to 0 at one false alarm, which outweighs the rest."""
    cut = {name: each for name, each in corpora.items() if any(one.true_starts for one in each)}
    return cut or corpora


def _topic_decoder(corpora: Corpora, topics: Topics, decoding: Decoding) -> tuple[float, Settings]:
    priors = [topic["prior"] for topic in topics.descriptions()]
    common = {"kind": "topics", "priors": priors, "stay": decoding.stay}

    def scored(scale: float, adaptation: float) -> tuple[float, Settings]:
        decoder = common | {"scale": scale, "adaptation": adaptation}
        return mean_f1(
            corpora,
            lambda one: one.matches(decode_topic_scores(one.values, one.sentences, decoder)),
        ), decoder

    choices = starmap(scored, product(decoding.scales, decoding.adaptations))
    return max(choices, key=lambda choice: choice[0])


def _turn_decoder(corpora: Corpora, fixed: float | None) -> tuple[float, Settings]:
    def f1(threshold: float) -> float:
        def count(one: Scored) -> Counts:
            found = np.flatnonzero(one.values[1:, 1] > threshold) + 1
            return match_boundaries(one.true_starts, found.tolist(), 0)

        return mean_f1(corpora, count)

    best, threshold = max((f1(value), value) for value in ([fixed] if fixed else THRESHOLDS))
    return best, {"kind": "threshold", "threshold": threshold}
