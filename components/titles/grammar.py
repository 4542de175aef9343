"""Distil a dependency parser into the titler's grammar: a lexicon and a small network."""

import sys
from collections import defaultdict
from functools import partial
from itertools import count, groupby
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from storyseam import storage
from storyseam.components.artifacts import Artifact, Corpus
from storyseam.components.titles.lessons import BATCH_WORDS, Lessons
from storyseam.components.titles.lexicon import count_words, lexicon_arrays
from storyseam.components.titles.parse import Parses, load_parser
from storyseam.components.titles.settings import Grammar
from storyseam.components.titles.whole_phrases import Node
from storyseam.errors import InputError
from storyseam.keras_models.titler import GrammarNetwork
from storyseam.titles import weights
from storyseam.titles.lexicon import ENDING, Lexicon

_LEARNING_RATE = 5e-3
#: Of each corpus, for the lexicon.
_STORIES, _STORY_SENTENCES = 3_000, 40
_PRETRAINED_WIDTH = 128


class TitlerGrammar(Artifact):
    """Holds ``grammar.npz``."""


def bundled_grammar(output: TitlerGrammar, contents: str) -> None:
    """``contents`` is the file's digest, for the stage's key."""
    storage.copy(f"{weights.BUNDLED}/{weights.GRAMMAR}", output / weights.GRAMMAR)


def distil_grammar(
    output: TitlerGrammar, corpus: Corpus, parses: Parses, settings: Grammar, seed: int
) -> None:
    parser = load_parser(settings.parser)
    parsed = [(text, [Node(*node) for node in nodes]) for text, nodes in parses.sentences()]
    if sum(len(text.split()) for text, _ in parsed) < 2 * BATCH_WORDS:
        raise InputError("grammar.train has too little punctuated English prose. Give more.")
    spellings, rarity = count_words(_stories(corpus), settings.words)
    tagged = ((node.text.lower(), node.tag) for _, nodes in parsed for node in nodes)
    arrays = lexicon_arrays(spellings, rarity, tagged, partial(_lemmas, parser))
    lessons = Lessons(parsed, Lexicon(arrays))
    network = _fit(lessons, _pretrained(parser, spellings), settings, seed)
    weights.write(output / weights.GRAMMAR, arrays | network.arrays())


def _stories(corpus: Corpus) -> dict[str, list[list[str]]]:
    """A long story counts as several, so that a word's rarity means the same in all."""
    corpora: dict[str, list[list[str]]] = defaultdict(list)
    for record in storage.read_json_lines(corpus.shards("train")):
        stories = corpora[record["corpus"]]
        for _, story in groupby(record["sentences"], lambda sentence: sentence.get("story")):
            texts = [sentence["text"] for sentence in story]
            for first in range(0, len(texts), _STORY_SENTENCES):
                if len(stories) < _STORIES:
                    stories.append(texts[first : first + _STORY_SENTENCES])
    return corpora


def _lemmas(parser: Any, words: list[str], part_of_speech: str) -> list[str]:
    from spacy.tokens import Doc

    lemmatize = parser.get_pipe("lemmatizer").lemmatize
    tagged = Doc(parser.vocab, words, pos=[part_of_speech] * len(words))
    return [lemmatize(token)[0] for token in tagged]


def _pretrained(parser: Any, spellings: list[str]) -> NDArray:
    """The main components of the parser's own word vectors. An ending has none."""
    vectors = np.array([parser.vocab.get_vector(spelling) for spelling in spellings])
    if not vectors.size:
        return np.zeros((len(spellings), 1), np.float32)
    known = np.array([not spelling.startswith(ENDING) for spelling in spellings])
    known &= vectors.any(axis=1)
    vectors = (vectors - vectors[known].mean(axis=0)) * known[:, None]
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_PRETRAINED_WIDTH:]
    return (vectors / vectors.std() / 2).astype(np.float32)


def _fit(lessons: Lessons, pretrained: NDArray, settings: Grammar, seed: int) -> GrammarNetwork:
    keras.utils.set_random_seed(seed)
    random = np.random.default_rng(seed)
    network = GrammarNetwork(pretrained, lessons.endings - lessons.endings.min(), settings.width)
    steps = settings.epochs * len(lessons) // BATCH_WORDS
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps, 0.01, warmup_target=_LEARNING_RATE, warmup_steps=steps // 50 + 1
    )
    network.compile(keras.optimizers.Adam(rate, epsilon=1e-6))
    # Not train_on_batch, which spends most of its time telling the batches' shapes apart.
    batches = (batch for _ in count() for batch in lessons.batches(random))
    report = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda done, logs: print(
            f"  epoch {done + 1}/{settings.epochs}: loss {logs['loss']:.4f}", file=sys.stderr
        )
    )
    network.fit(
        batches,
        epochs=settings.epochs,
        steps_per_epoch=steps // settings.epochs,
        callbacks=[report],
        shuffle=False,
        verbose=0,
    )
    return network
