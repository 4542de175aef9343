import random

import numpy as np
import pytest

from storyseam.errors import ServerError
from storyseam.scorer import Scores
from storyseam.serving.windows import KEPT, MOST_CONTEXT, score_in_windows, windows

LONG = [f"Sentence {n} has a handful of words." for n in range(5000)]


@pytest.mark.parametrize("seed", range(20))
def test_windows_are_bounded_and_keep_each_sentence_once(seed):
    generator = random.Random(seed)
    texts = ["é" * size for size in generator.sample([0, 1, 5, 50, 500, 150_000, 250_000], 2)]
    count = generator.randint(1, 9000 if max(map(len, texts)) < 1000 else 100)
    sentences = generator.choices(texts, k=count)
    covered = []
    for sent, kept in windows(sentences):
        covered += range(count)[sent][kept]
        size = sum(len(text.encode()) for text in sentences[sent])
        assert size <= max(KEPT.utf8_bytes, 500_000) + 2 * MOST_CONTEXT.utf8_bytes
        assert len(sentences[sent]) <= KEPT.sentences + 2 * MOST_CONTEXT.sentences
    assert covered == list(range(count))


@pytest.mark.parametrize(("words", "context"), [(4, 1000), (10, 400), (40, 200), (200, 100)])
def test_context_reaches_a_hundred_sentences_and_two_thousand_words(words, context):
    sent, kept = list(windows(["word " * words] * 8000))[1]
    assert (kept.start, sent.stop - sent.start - kept.stop) == (context, context)


def answering(versions):
    def score_window(sentences, evidence):
        version = next(versions)
        return Scores(evidence * version, {"name": "m", "mark": version}, version)

    return score_window


def test_a_swap_midway_mixes_no_versions():
    evidence = np.arange(len(LONG))[:, None]
    scores = score_in_windows(answering(iter([1, 1, 2, 2, 2, 2])), LONG, evidence)
    assert (scores.version, scores.settings["mark"]) == (2, 2)
    np.testing.assert_array_equal(scores.values, 2 * evidence)


def test_a_server_that_never_settles_is_an_error():
    with pytest.raises(ServerError, match="m/1 and m/2"):
        score_in_windows(answering(iter([1, 2] * 9)), LONG, np.ones((len(LONG), 1)))
