"""Score a method on each test programme apart, so that two methods can be compared in pairs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import astuple
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyseam.components import files, text_tiling
from storyseam.components.artifacts import (
    Decoder,
    Outcome,
    Programmes,
    Topics,
    Vocabulary,
    Weights,
)
from storyseam.components.bundles import bundled_scorer
from storyseam.components.export import served_settings
from storyseam.components.topics import nearest_topic
from storyseam.components.trained_scorer import TrainedScorer
from storyseam.decoding.by_settings import decode_stories, decode_turns
from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.decoding.limits import Limits
from storyseam.metrics import Counts, match_boundaries
from storyseam.scoring import Scores, Task, evidence_of
from storyseam.text import Tokenizer
from storyseam.transcript import Transcript

_TILING_DEVIATIONS = np.arange(-1, 2.1, 0.25)

#: By measure. ``boundaries`` gives F1; ``gaps`` and ``topics`` give an accuracy.
Measured = dict[str, Counts]


def trained_outcome(
    output: Outcome,
    weights: Weights,
    vocabulary: Vocabulary,
    topics: Topics | None,
    decoder: Decoder,
    held_out: Programmes,
    task: Task,
) -> None:
    scorer, settings = TrainedScorer(weights, vocabulary), served_settings("", task, decoder)
    tokenizer, clusters = Tokenizer(vocabulary.preparation()), topics and topics.arrays()

    def score(transcript: Transcript) -> Scores:
        texts = [sentence.text for sentence in transcript.sentences]
        return Scores(scorer.score(texts, evidence_of(transcript.unlabelled())), settings, 1)

    def measure(transcript: Transcript) -> Measured:
        scores = score(transcript)
        measured = _measure(transcript, _decode(scores, transcript, task), task)
        if clusters:
            wrong = scores.values.argmax(axis=1) != _topics(transcript, tokenizer, clusters)
            measured["topics"] = _accuracy(len(wrong), int(wrong.sum()))
        return measured

    _write(output, held_out, measure)
    _, sample = max(held_out.transcripts("validation"), key=lambda pair: pair[1].id)
    arrays = {"values": (scores := score(sample)).values}
    arrays["found"] = np.array(_decode(scores, sample, task), int)
    arrays["true"] = np.array(_true_starts(sample, task), int)
    if clusters:
        arrays["topics"] = _topics(sample, tokenizer, clusters)
    files.write_arrays(output / "sample.npz", arrays)
    files.write_json(output / "sample.json", [sentence.text for sentence in sample.sentences])


def bundled_outcome(
    output: Outcome, held_out: Programmes, task: Task, name: str, contents: str
) -> None:
    """``contents`` is the model's digest, so that an upgrade is noticed."""
    scorer = bundled_scorer(name, task)

    def measure(transcript: Transcript) -> Measured:
        hidden = transcript.unlabelled()
        scores = scorer.score([sentence.text for sentence in hidden.sentences], evidence_of(hidden))
        return _measure(transcript, _decode(scores, hidden, task), task)

    _write(output, held_out, measure)


def text_tiling_outcome(output: Outcome, held_out: Programmes, vocabulary: Vocabulary) -> None:
    """Its cut-off is chosen on validation, as the other methods' decoders are."""
    tokenizer = Tokenizer(vocabulary.preparation())

    def at_each_cut_off(transcript: Transcript) -> Iterator[Measured]:
        depth = text_tiling.depths(*tokenizer.encode([s.text for s in transcript.sentences]))
        for deviations in _TILING_DEVIATIONS:
            yield _measure(transcript, text_tiling.boundaries(depth, deviations), "stories")

    totals: dict[str, list[Counts]] = defaultdict(lambda: [Counts()] * len(_TILING_DEVIATIONS))
    for corpus, transcript in held_out.transcripts("validation"):
        pairs = zip(totals[corpus], at_each_cut_off(transcript), strict=True)
        totals[corpus] = [total + measured["boundaries"] for total, measured in pairs]
    best = int(np.mean([[counts.f1 for counts in row] for row in totals.values()], axis=0).argmax())
    _write(output, held_out, lambda transcript: list(at_each_cut_off(transcript))[best])


def _write(
    output: Outcome, held_out: Programmes, measure: Callable[[Transcript], Measured]
) -> None:
    table: dict[str, dict[str, list[tuple]]] = defaultdict(lambda: defaultdict(list))
    for corpus, transcript in held_out.transcripts("test"):
        for name, counts in measure(transcript).items():
            table[name][corpus].append(astuple(counts))
    files.write_json(output / "counts.json", table)


def _decode(scores: Scores, transcript: Transcript, task: Task) -> list[int]:
    sentences = transcript.unlabelled().sentences
    if task == "speakers":
        return decode_turns(scores, sentences).starts
    return decode_stories(scores, sentences, Limits()).starts


def _true_starts(transcript: Transcript, task: Task) -> list[int]:
    return transcript.story_starts() if task == "stories" else transcript.turn_starts()


def _measure(transcript: Transcript, found: list[int], task: Task) -> Measured:
    true = _true_starts(transcript, task)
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
