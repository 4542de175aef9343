"""Word pieces and their pretrained tables: the bundled ones, or new ones from the encoder."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import keras
import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from storyseam import bundled, storage
from storyseam.bundled.encoder import SEPARATOR, UNKNOWN, fetch_encoder
from storyseam.components.artifacts import Corpus, Vectors
from storyseam.components.data.beam import (
    BeamOptions,
    ReadRecords,
    WriteRecords,
    pipeline,
    stable_hash,
)
from storyseam.components.data.encoding import Encode, Encoded
from storyseam.components.settings.data import Distillation
from storyseam.components.training.sentence_cache import encode_sentences
from storyseam.keras_models.fast import TABLES
from storyseam.keras_models.layers.sentence_encoder import SentenceEncoder
from storyseam.keras_models.piece_vectors import PieceVectors
from storyseam.text.tokenizer import Ids, TextPreparation

PASSAGE_PIECES = 240
WINDOW_PIECES = 40
_LONGEST_SENTENCE = 48
_BATCH = 512


def distil_vectors(
    output: Vectors, corpus: Corpus, settings: Distillation, seed: int, beam_options: BeamOptions
) -> None:
    lines = storage.read_lines(f"{fetch_encoder()}/vocab.txt")
    table = {line.decode().rstrip("\n"): id_ for id_, line in enumerate(lines)}
    preparation = TextPreparation("pieces", table, UNKNOWN, SEPARATOR)
    storage.write_bytes(output / "text.json", preparation.to_json().encode())
    sample = sample_passages(output, corpus, settings.passages, seed, beam_options)
    passages = [ids for of_corpus in sample.values() for ids in of_corpus]
    keras.utils.set_random_seed(seed)
    tables = _fit(passages, len(table), settings, np.random.default_rng(seed))
    storage.write_arrays(output / "tables.npz", bundled.pack_tables(tables))


def sample_passages(
    output: Vectors, corpus: Corpus, most: int, seed: int, beam_options: BeamOptions
) -> dict[str, list[Ids]]:
    """By corpus, in the ids of the ``text.json`` that ``output`` has already."""
    with pipeline(beam_options) as root:
        _ = (
            root
            | ReadRecords(corpus.shards("train"))
            | beam.ParDo(Encode(output, "stories"))
            | beam.FlatMap(Encoded.stories)
            | beam.FlatMap(_passages, seed)
            | beam.combiners.Top.PerKey(most)
            | beam.FlatMapTuple(lambda name, drawn: [(name, *each) for each in drawn])
            | WriteRecords(output / "sample")
        )
    passages = defaultdict(list)
    for name, _, ids in sorted(storage.read_json_lines(output / "sample-*")):
        passages[name].append(np.array(ids, np.int32))
    return passages


def _passages(story: Encoded, seed: int) -> Iterator[tuple[str, tuple[int, list[int]]]]:
    ids = story.passage.ids
    for start in range(0, len(ids) - 2 * WINDOW_PIECES, PASSAGE_PIECES):
        draw = stable_hash(seed, story.identity, start)
        yield story.corpus, (draw, ids[start : start + PASSAGE_PIECES].tolist())


def _fit(
    passages: list[Any], pieces: int, settings: Distillation, random: np.random.Generator
) -> dict[str, NDArray]:
    # A passage's first and last sentences are cut short.
    split = (np.split(ids, np.flatnonzero(ids == SEPARATOR) + 1)[1:-1] for ids in passages)
    sentences = [s for parts in split for s in parts if 6 < len(s) <= _LONGEST_SENTENCE]
    sentences = [sentences[i] for i in random.permutation(len(sentences))[: settings.sentences]]
    encoder = SentenceEncoder(dtype="mixed_bfloat16")
    taught = normalize(encode_sentences(encoder, sentences).astype(np.float32))
    alone = encode_sentences(
        encoder, [np.array([id_, SEPARATOR], np.int32) for id_ in range(pieces)]
    )
    alone = normalize(alone - alone.mean(axis=0, dtype=np.float32))
    counts = np.bincount(np.concatenate(passages), minlength=pieces)

    topical = PCA(TABLES["topic_vectors"], random_state=0).fit(taught)
    targets = normalize(topical.transform(taught))
    # Smooth inverse frequency, as a first guess at how much each piece says about a topic.
    weights = 1e-3 / (1e-3 + counts / counts.sum())
    model = PieceVectors(normalize(alone @ topical.components_.T), weights)
    model.compile(
        keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(4e-3, settings.steps))
    )
    padded = keras.utils.pad_sequences(sentences, padding="post")

    # Not ``fit``: tf.data can deadlock when it drops an endless Python generator.
    for _ in range(settings.steps):
        rows, sources = (random.integers(len(of), size=_BATCH) for of in (sentences, passages))
        pairs = np.stack([two_windows(passages[source], random) for source in sources], axis=1)
        model.train_on_batch((padded[rows], targets[rows], *pairs))
    topic = model.table()
    topic /= np.median(np.linalg.norm(topic[counts > 0], axis=1))

    common = np.argsort(-counts, kind="stable")[:10_000]
    lexical = PCA(TABLES["lexical_vectors"], random_state=0).fit(alone[common]).transform(alone)
    lexical = normalize(lexical) * np.sqrt(lexical.shape[1])
    return {"topic_vectors": topic, "lexical_vectors": lexical}


def two_windows(ids: Ids, random: np.random.Generator) -> list[Ids]:
    first, second = np.sort(random.integers(len(ids) - 2 * WINDOW_PIECES + 1, size=2))
    return [ids[first:][:WINDOW_PIECES], ids[second + WINDOW_PIECES :][:WINDOW_PIECES]]
