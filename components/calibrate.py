"""Choose the decoder's settings on validation data. Every corpus counts the same."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import product, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from storyseam.components import files
from storyseam.components.artifacts import Bundle, Decoder, Programmes, Topics, Vocabulary, Weights
from storyseam.components.settings.training import Decoding
from storyseam.components.training.trained_scorer import TrainedScorer
from storyseam.decoding.by_settings import decode_topic_scores
from storyseam.decoding.cut import TOLERANCE_WORDS, Cut
from storyseam.decoding.durations import Durations
from storyseam.decoding.gaps import GapDecoder, confidence_features, gather_peaks
from storyseam.evaluation.metrics import Counts, match_boundaries, matched_predictions
from storyseam.options import Limits
from storyseam.scorer import Floats, Task, scorer_arguments, true_starts
from storyseam.transcript import Sentence

#: Of each corpus. It bounds this stage's memory.
MOST_WORDS = 200_000
#: With fewer true boundaries than this, a fitted decoder would be mostly noise.
FEWEST_BOUNDARIES = 100
_THRESHOLDS = np.round(np.arange(0.05, 0.9, 0.025), 3).tolist()
_DURATION_EDGES = (10, 20, 40, 80)

Settings = dict[str, Any]


class _Scored(NamedTuple):
    sentences: tuple[Sentence, ...]
    values: Floats
    #: The words before each sentence.
    positions: NDArray
    true_starts: list[int]

    def matches(self, cut: Cut) -> Counts:
        return match_boundaries(*self.words_at(cut.starts), TOLERANCE_WORDS)

    def words_at(self, starts: list[int]) -> tuple[list[int], list[int]]:
        """Where the true boundaries lie, and where these do."""
        return self.positions[self.true_starts].tolist(), self.positions[starts].tolist()


Corpora = Mapping[str, list[_Scored]]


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
    corpora = _score(TrainedScorer(weights, vocabulary), held_out, task)
    boundaries = sum(len(one.true_starts) for scored in corpora.values() for one in scored)
    usual = start.decoder() if start else None
    if topics:
        f1, settings = _topic_decoder(corpora, topics, decoding)
    elif task == "speakers":
        fixed = usual["threshold"] if usual and boundaries < FEWEST_BOUNDARIES else None
        f1, settings = _turn_decoder(corpora, decoding.threshold or fixed)
    else:
        decoder = GapDecoder.from_settings(usual) if usual else GapDecoder()
        decoder = replace(decoder, threshold=decoding.threshold or decoder.threshold)
        if boundaries >= FEWEST_BOUNDARIES:
            decoder = _fit_gap_decoder(corpora, decoding.threshold)
        f1, settings = _gap_f1(corpora, decoder), decoder.to_settings()
    files.write_json(output / "decoder.json", settings)
    files.write_json(output / "validation.json", {"f1": f1})


def _score(scorer: TrainedScorer, held_out: Programmes, task: Task) -> Corpora:
    corpora: dict[str, list[_Scored]] = defaultdict(list)
    words: dict[str, int] = defaultdict(int)
    for corpus, transcript in held_out.transcripts("validation"):
        if words[corpus] < MOST_WORDS:
            hidden, true = transcript.unlabelled(), true_starts(transcript, task)
            values = scorer.score(*scorer_arguments(hidden))
            positions = np.cumsum([0, *(s.word_count for s in hidden.sentences)])
            corpora[corpus].append(_Scored(hidden.sentences, values, positions[:-1], true))
            words[corpus] += positions[-1]
    return corpora


def _mean_f1(corpora: Corpora, count: Callable[[_Scored], Counts]) -> float:
    return float(np.mean([sum(map(count, scored), Counts()).f1 for scored in corpora.values()]))


def _topic_decoder(corpora: Corpora, topics: Topics, decoding: Decoding) -> tuple[float, Settings]:
    priors = [topic["prior"] for topic in topics.descriptions()]
    common = {"kind": "topics", "priors": priors, "stay": decoding.stay}

    def scored(scale: float, adaptation: float) -> tuple[float, Settings]:
        decoder = common | {"scale": scale, "adaptation": adaptation}
        return _mean_f1(
            corpora,
            lambda one: one.matches(decode_topic_scores(one.values, one.sentences, decoder)),
        ), decoder

    choices = starmap(scored, product(decoding.scales, decoding.adaptations))
    return max(choices, key=lambda choice: choice[0])


def _turn_decoder(corpora: Corpora, fixed: float | None) -> tuple[float, Settings]:
    def f1(threshold: float) -> float:
        def count(one: _Scored) -> Counts:
            found = np.flatnonzero(one.values[1:, 1] > threshold) + 1
            return match_boundaries(one.true_starts, found.tolist(), 0)

        return _mean_f1(corpora, count)

    best, threshold = max((f1(value), value) for value in ([fixed] if fixed else _THRESHOLDS))
    return best, {"kind": "threshold", "threshold": threshold}


def _gap_f1(corpora: Corpora, decoder: GapDecoder) -> float:
    return _mean_f1(
        corpora, lambda one: one.matches(decoder.decode(one.values[:, 1], one.sentences, Limits()))
    )


def _fit_gap_decoder(corpora: Corpora, threshold: float | None) -> GapDecoder:
    transcripts = [one for scored in corpora.values() for one in scored]
    decoder = GapDecoder(durations=_fit_durations(transcripts))
    if threshold is None:
        curve = [_gap_f1(corpora, replace(decoder, threshold=value)) for value in _THRESHOLDS]
        # The middle of a broad top carries over to other programmes better than a chance peak.
        threshold = _THRESHOLDS[int(np.convolve(curve, np.ones(5), "same").argmax())]
    decoder = replace(decoder, threshold=threshold)
    return replace(decoder, calibration=_fit_calibration(corpora, decoder))


def _fit_durations(transcripts: Iterable[_Scored]) -> Durations:
    """How much rarer short stories are than they would be if boundaries fell at random."""
    lengths = np.concatenate([np.diff(one.positions[[0, *one.true_starts]]) for one in transcripts])
    edges = np.array([0, *_DURATION_EDGES])
    by_chance = -np.diff(np.exp(-edges / max(lengths.mean(), 1))) * len(lengths)
    ratios = np.log((np.histogram(lengths, edges - 0.5)[0] + 1) / (by_chance + 1))
    scores = np.minimum.accumulate(np.minimum(ratios, 0)[::-1])[::-1]
    return Durations(_DURATION_EDGES, scores.round(3).tolist())


def _fit_calibration(corpora: Corpora, decoder: GapDecoder) -> list[float]:
    features = []
    right: list[bool] = []
    weights: list[float] = []
    for scored in corpora.values():
        before = len(right)
        for one in scored:
            cut = decoder.decode(one.values[:, 1], one.sentences, Limits())
            inner = np.concatenate([[0], cut.probabilities[1:]])
            peaks, starts = gather_peaks(inner, one.positions), np.array(cut.starts, int)
            features.append(confidence_features(inner, peaks, one.positions, starts))
            right += matched_predictions(*one.words_at(cut.starts), TOLERANCE_WORDS)
        found = len(right) - before
        weights += [min(FEWEST_BOUNDARIES / max(found, 1), 1)] * found
    if len(set(right)) < 2:
        return list(decoder.calibration)
    fitted = LogisticRegression().fit(np.concatenate(features), right, weights)
    return np.round([*fitted.coef_[0], *fitted.intercept_], 4).tolist()
