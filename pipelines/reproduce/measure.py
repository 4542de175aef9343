"""Score a method on each test programme apart, so that two methods can be compared in pairs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyseam import storage
from storyseam.components.artifacts import (
    Decoder,
    Measurements,
    Programmes,
    Topics,
    Vocabulary,
    Weights,
)
from storyseam.components.export import served_settings
from storyseam.components.topics import nearest_topic
from storyseam.components.training.trained_scorer import TrainedScorer
from storyseam.decoding.by_settings import decode_stories, decode_turns
from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.evaluation.metrics import Counts, match_boundaries
from storyseam.models import open_scorer
from storyseam.options import Limits
from storyseam.pipelines.reproduce import text_tiling
from storyseam.scorer import Floats, PreparedText, Scores, Task, scorer_arguments, true_starts
from storyseam.serving.windows import ScoreWindow
from storyseam.text.tokenizer import Tokenizer
from storyseam.transcript import Transcript

_TILING_DEVIATIONS = np.arange(-1, 2.1, 0.25)

#: By measure. ``boundaries`` gives F1; ``gaps`` and ``topics`` give an accuracy.
Measured = dict[str, Counts]


def measure_trained(
    output: Measurements,
    weights: Weights,
    vocabulary: Vocabulary,
    topics: Topics | None,
    decoder: Decoder,
    held_out: Programmes,
    task: Task,
) -> None:
    scorer, settings = TrainedScorer(weights, vocabulary), served_settings("", task, decoder)
    tokenizer, clusters = Tokenizer(vocabulary.preparation()), topics and topics.arrays()

    def score(sentences: Sequence[str], evidence: Floats | None) -> Scores:
        return Scores(scorer.score(sentences, evidence), settings, 1)

    def measure(transcript: Transcript) -> Measured:
        scores, found = _predict(score, transcript, task)
        measured = _measure(transcript, found, task)
        if clusters:
            wrong = scores.values.argmax(axis=1) != _topics(transcript, tokenizer, clusters)
            measured["topics"] = _accuracy(len(wrong), int(wrong.sum()))
        return measured

    _write(output, held_out, measure)
    _, sample = max(held_out.transcripts("validation"), key=lambda pair: pair[1].id)
    scores, found = _predict(score, sample, task)
    arrays = {"values": scores.values, "found": np.array(found, int)}
    arrays["true"] = np.array(true_starts(sample, task), int)
    if clusters:
        arrays["topics"] = _topics(sample, tokenizer, clusters)
    storage.write_arrays(output / "sample.npz", arrays)
    storage.write_json(output / "sample.json", [sentence.text for sentence in sample.sentences])


def measure_bundled(
    output: Measurements, held_out: Programmes, task: Task, name: str, contents: str
) -> None:
    """``contents`` is the model's digest, so that an upgrade is noticed."""
    scorer = open_scorer(name)

    def score(sentences: Sequence[str], evidence: Floats | None) -> Scores:
        return scorer.score(PreparedText(sentences, evidence), [task])[task]

    _write(output, held_out, lambda each: _measure(each, _predict(score, each, task)[1], task))


def measure_text_tiling(output: Measurements, held_out: Programmes, vocabulary: Vocabulary) -> None:
    """Its cut-off is chosen on validation, as the other methods' decoders are."""
    tokenizer = Tokenizer(vocabulary.preparation())

    def depths(transcript: Transcript) -> NDArray:
        return text_tiling.depths(*tokenizer.encode([s.text for s in transcript.sentences]))

    def measure(transcript: Transcript, depth: NDArray, deviations: float) -> Measured:
        return _measure(transcript, text_tiling.boundaries(depth, deviations), "stories")

    totals: dict[float, dict[str, Counts]] = defaultdict(lambda: defaultdict(Counts))
    for corpus, transcript in held_out.transcripts("validation"):
        depth = depths(transcript)
        for deviations in _TILING_DEVIATIONS:
            totals[deviations][corpus] += measure(transcript, depth, deviations)["boundaries"]
    best = max(totals, key=lambda deviations: sum(c.f1 for c in totals[deviations].values()))
    _write(output, held_out, lambda transcript: measure(transcript, depths(transcript), best))


def _write(
    output: Measurements, held_out: Programmes, measure: Callable[[Transcript], Measured]
) -> None:
    table: dict[str, dict[str, list[tuple]]] = defaultdict(lambda: defaultdict(list))
    for corpus, transcript in held_out.transcripts("test"):
        for name, counts in measure(transcript).items():
            table[name][corpus].append(astuple(counts))
    storage.write_json(output / "counts.json", table)


def _predict(score: ScoreWindow, transcript: Transcript, task: Task) -> tuple[Scores, list[int]]:
    """The scores, and the starts that they give. A ``Segmenter`` would run the other task too."""
    hidden = transcript.unlabelled()
    scores = score(*scorer_arguments(hidden))
    if task == "speakers":
        return scores, decode_turns(scores, hidden).starts
    return scores, decode_stories(scores, hidden.sentences, Limits()).starts


def _measure(transcript: Transcript, found: list[int], task: Task) -> Measured:
    true = true_starts(transcript, task)
    if task == "speakers":
        counts = match_boundaries(true, found, 0)
        gaps = _accuracy(len(transcript.sentences) - 1, counts.false_alarms + counts.misses)
        return {"boundaries": counts, "gaps": gaps}
    words = np.cumsum([0, *(sentence.word_count for sentence in transcript.sentences)])
    counts = match_boundaries(words[true].tolist(), words[found].tolist(), TOLERANCE_WORDS)
    return {"boundaries": counts}


def _accuracy(total: int, wrong: int) -> Counts:
    """Counts whose F1 is the accuracy."""
    return Counts(total - wrong, wrong, wrong)


def _topics(transcript: Transcript, tokenizer: Tokenizer, clusters: dict[str, NDArray]) -> NDArray:
    """For each sentence, the cluster that is nearest to its story."""
    texts = [sentence.text for sentence in transcript.sentences]
    edges = [0, *transcript.story_starts(), len(texts)]
    nearest = [nearest_topic(tokenizer.encode(texts[a:b])[0], clusters) for a, b in pairwise(edges)]
    return np.repeat(nearest, np.diff(edges))
