"""Fit the decoders of gaps on validation transcripts. Every corpus counts the same."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from storyseam.components.settings.training import Decoding
from storyseam.decoding.by_settings import decode_gap_scores
from storyseam.decoding.cut import TOLERANCE_WORDS, Cut
from storyseam.decoding.durations import Durations
from storyseam.decoding.gaps import GapDecoder, confidence_features
from storyseam.decoding.programmes import ProgrammeDecoders, blended, news_weight
from storyseam.evaluation.metrics import Counts, match_boundaries, matched_predictions
from storyseam.options import Limits
from storyseam.scorer import NEWS_SCORES, Floats, Scores
from storyseam.transcript import Sentence

#: With fewer true boundaries than this, a fitted decoder would be mostly noise.
FEWEST_BOUNDARIES = 100
THRESHOLDS = np.round(np.arange(0.05, 0.9, 0.025), 3).tolist()
_DURATION_EDGES = (10, 20, 40, 80)
#: Where boundaries are unsure, F1 is best with too many. This bounds found over true stories.
_MOST_COUNT_RATIO = 1.15

Settings = dict[str, Any]


class Scored(NamedTuple):
    sentences: tuple[Sentence, ...]
    scores: Scores
    #: The words before each sentence.
    positions: NDArray
    true_starts: list[int]

    @property
    def values(self) -> Floats:
        return self.scores.values

    def cut(self, decoder: GapDecoder) -> Cut:
        return decoder.decode(self.values[:, 1], self.sentences, Limits())

    def matches(self, cut: Cut) -> Counts:
        return match_boundaries(*self.words_at(cut.starts), TOLERANCE_WORDS)

    def words_at(self, starts: list[int]) -> tuple[list[int], list[int]]:
        """Where the true boundaries lie, and where these do."""
        return self.positions[self.true_starts].tolist(), self.positions[starts].tolist()


Corpora = Mapping[str, list[Scored]]


def mean_f1(corpora: Corpora, count: Callable[[Scored], Counts]) -> float:
    return float(np.mean([sum(map(count, scored), Counts()).f1 for scored in corpora.values()]))


def has_enough(corpora: Corpora) -> bool:
    boundaries = sum(len(one.true_starts) for scored in corpora.values() for one in scored)
    return boundaries >= FEWEST_BOUNDARIES


def fit_gap_decoders(
    corpora: Corpora, usual: Settings | None, decoding: Decoding
) -> tuple[float, Settings]:
    """Their F1 and settings. ``usual`` are those of the model that training started from."""
    plain = GapDecoder.from_settings(usual) if usual else GapDecoder()
    single = _fitted(corpora, plain, decoding.threshold).to_settings()
    choices = [single]
    if any(NEWS_SCORES in one.scores.extras for scored in corpora.values() for one in scored):
        stored = (usual or {}).get("programmes")
        decoders = ProgrammeDecoders.from_settings(stored) if stored else ProgrammeDecoders()
        news, talk = _by_programme(corpora)
        both = ProgrammeDecoders(
            _fitted(news, decoders.news, decoding.thresholds.get("news", decoding.threshold)),
            _fitted(talk, decoders.talk, decoding.thresholds.get("talk", decoding.threshold)),
        )
        distinct = single | {"programmes": both.to_settings()}
        # Fine-tuned on one team's programmes, a model may have no more use for the distinction.
        choices = [distinct] if decoding.thresholds else [distinct, single]

    def f1(settings: Settings) -> float:
        return mean_f1(
            corpora,
            lambda one: one.matches(
                decode_gap_scores(one.scores, one.sentences, Limits(), settings)
            ),
        )

    return max(((f1(settings), settings) for settings in choices), key=lambda choice: choice[0])


def _by_programme(corpora: Corpora) -> tuple[Corpora, Corpora]:
    """What the model takes for bulletins, and for talk, with the scores that will be decoded."""
    bulletins: dict[str, list[Scored]] = {}
    talk: dict[str, list[Scored]] = {}
    for corpus, scored in corpora.items():
        weights = []
        for one in scored:
            changes, news = one.values[:, 1], one.scores.extras[NEWS_SCORES][:, 1]
            weight = news_weight(changes, news)
            changes = blended(changes, news, weight, sum(s.word_count for s in one.sentences))
            scores = replace(one.scores, values=np.stack([1 - changes, changes], axis=-1))
            group = bulletins if weight >= 0.5 else talk
            group.setdefault(corpus, []).append(one._replace(scores=scores))
            weights.append(weight)
        # Every corpus counts the same, so a stray transcript would count as much as a whole one.
        (talk if np.median(weights) >= 0.5 else bulletins).pop(corpus, None)
    return bulletins, talk


def _fitted(corpora: Corpora, decoder: GapDecoder, threshold: float | None) -> GapDecoder:
    if not has_enough(corpora):
        return replace(decoder, threshold=threshold or decoder.threshold)
    transcripts = [one for scored in corpora.values() for one in scored]
    decoder = replace(decoder, durations=_fit_durations(transcripts))
    decoder = replace(decoder, threshold=threshold or _best_threshold(corpora, decoder))
    return replace(decoder, calibration=_fit_calibration(corpora, decoder))


def _best_threshold(corpora: Corpora, decoder: GapDecoder) -> float:
    curve, ratios = [], []
    for value in THRESHOLDS:
        trial = replace(decoder, threshold=value)
        counts = [[one.matches(one.cut(trial)) for one in scored] for scored in corpora.values()]
        curve.append(np.mean([sum(each, Counts()).f1 for each in counts]))
        ratios.append(np.median([np.median([*map(_count_ratio, each)]) for each in counts]))
    # The middle of a broad top carries over to other programmes better than a chance peak.
    smoothed = np.convolve(curve, np.ones(5), "same")
    allowed = np.array(ratios) <= max(_MOST_COUNT_RATIO, min(ratios))
    return THRESHOLDS[int(np.where(allowed, smoothed, -1).argmax())]


def _count_ratio(counts: Counts) -> float:
    return (counts.hits + counts.false_alarms + 1) / (counts.hits + counts.misses + 1)


def _fit_durations(transcripts: Iterable[Scored]) -> Durations:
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
            cut = one.cut(decoder)
            inner = np.concatenate([[0], cut.probabilities[1:]])
            peaks, starts = decoder.peaks(inner, one.positions), np.array(cut.starts, int)
            features.append(confidence_features(inner, peaks, one.positions, starts))
            right += matched_predictions(*one.words_at(cut.starts), TOLERANCE_WORDS)
        found = len(right) - before
        weights += [min(FEWEST_BOUNDARIES / max(found, 1), 1)] * found
    if len(set(right)) < 2:
        return list(decoder.calibration)
    fitted = LogisticRegression().fit(np.concatenate(features), right, weights)
    return np.round([*fitted.coef_[0], *fitted.intercept_], 4).tolist()
