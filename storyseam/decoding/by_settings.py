"""Decode scores with the decoder that came with them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyseam.decoding.counts import word_counts
from storyseam.decoding.cut import Cut
from storyseam.decoding.gaps import GapDecoder
from storyseam.decoding.kinds import with_kinds
from storyseam.decoding.programmes import ProgrammeDecoders, blended, news_weight
from storyseam.decoding.topics import decode_topics
from storyseam.errors import ModelError
from storyseam.options import Limits
from storyseam.scorer import KIND_SCORES, NEWS_SCORES, Floats, Scores
from storyseam.transcript import Sentence, Transcript


def decode_stories(
    scores: Scores, sentences: Sequence[Sentence], limits: Limits, words: NDArray | None = None
) -> Cut:
    """``words`` is ``word_counts(sentences)``, from a caller that has them already."""
    decoder = decoder_of(scores, "gaps", "topics")
    if decoder["kind"] == "gaps":
        return decode_gap_scores(scores, sentences, limits, decoder, words)
    cut = decode_topic_scores(scores.values, sentences, decoder)
    if limits == Limits() and not any(sentence.story_mark for sentence in sentences):
        return cut
    # The topic HMM knows no limits or marks, but its posterior of a change is a score for each gap.
    return GapDecoder().decode(cut.probabilities, sentences, limits, words)


def decode_gap_scores(
    scores: Scores,
    sentences: Sequence[Sentence],
    limits: Limits,
    decoder: dict,
    words: NDArray | None = None,
) -> Cut:
    words = word_counts(sentences) if words is None else words
    changes, gaps = scores.values[:, 1], GapDecoder.from_settings(decoder)
    if tells_news(scores, decoder):
        news = scores.extras[NEWS_SCORES][:, 1]
        weight = news_weight(changes, news)
        changes = blended(changes, news, weight, int(words.sum()))
        gaps = ProgrammeDecoders.from_settings(decoder["programmes"]).between(weight)
    cut = gaps.decode(changes, sentences, limits, words)
    kinds = scores.extras.get(KIND_SCORES)
    return cut if kinds is None else with_kinds(cut, kinds, words, limits)


def tells_news(scores: Scores, decoder: dict) -> bool:
    return "programmes" in decoder and NEWS_SCORES in scores.extras


def decode_topic_scores(
    values: Floats, sentences: Sequence[Sentence], decoder: dict, usual: Floats | None = None
) -> Cut:
    """``usual`` is the mean posterior, from a caller that has heard more than ``values``."""
    # On unfamiliar text a model favours a few topics throughout. Counting its mean posterior into
    # the priors keeps those from swallowing their neighbours.
    usual = values.mean(axis=0) if usual is None else usual
    share = decoder["adaptation"]
    priors = (1 - share) * np.array(decoder["priors"]) + share * usual
    words = [sentence.word_count for sentence in sentences]
    return decode_topics(values, priors, words, decoder["stay"], decoder["scale"])


def given_turns(transcript: Transcript) -> Cut:
    starts = transcript.turn_starts()
    probabilities = np.zeros(len(transcript.sentences))
    probabilities[[0, *starts]] = 1
    return Cut(starts, [1.0] * len(starts), probabilities)


def decode_turns(scores: Scores, transcript: Transcript) -> Cut:
    """The turns that the source gives, and those that the model finds between them."""
    probabilities = np.maximum(scores.values[:, 1], given_turns(transcript).probabilities)
    threshold = decoder_of(scores, "threshold")["threshold"]
    starts = np.flatnonzero(probabilities[1:] > threshold) + 1
    return Cut(starts.tolist(), probabilities[starts].tolist(), probabilities)


def decoder_of(scores: Scores, *kinds: str) -> dict:
    decoder = scores.settings["decoder"]
    if decoder["kind"] not in kinds:
        raise ModelError(
            f"{scores.model} is a model of {scores.settings['task']} with a {decoder['kind']!r} "
            f"decoder, where {' or '.join(map(repr, kinds))} is needed. Check the model's name."
        )
    return decoder
