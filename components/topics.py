"""Cluster the training stories into topics, by the cosine of their tf-idf vectors."""

from collections.abc import Iterator, Sequence
from typing import Any

import apache_beam as beam
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from storyseam import storage
from storyseam.components.artifacts import Corpus, Topics, Vocabulary
from storyseam.components.data.beam import (
    BeamOptions,
    ReadRecords,
    Sample,
    WriteRecords,
    pipeline,
    stable_hash,
)
from storyseam.components.data.encoding import Encode, Encoded
from storyseam.errors import InputError
from storyseam.text.tokenizer import Ids

KEYWORDS = 10
_SEEDING_WIDTH = 200
_REFINEMENTS = 10

#: A story's distinct ids, and how often each occurs.
Bag = tuple[NDArray, NDArray]


def topics(
    output: Topics,
    corpus: Corpus,
    vocabulary: Vocabulary,
    count: int,
    sample: int,
    seed: int,
    beam_options: BeamOptions,
) -> None:
    stories = sum(counts["spans"] for counts in corpus.statistics()["train"].values())
    if min(stories, sample) < count:
        raise InputError(
            f"model.topics is {count}, but there are only {min(stories, sample)} training stories "
            "to cluster. Ask for fewer topics."
        )
    preparation = vocabulary.preparation()
    size = preparation.vocabulary_size
    with pipeline(beam_options) as root:
        encoded = (
            root
            | ReadRecords(corpus.shards("train"))
            | beam.ParDo(Encode(vocabulary, "stories"))
            | beam.FlatMap(Encoded.stories)
        )
        bags = encoded | beam.Map(lambda s: (stable_hash(seed, s.identity), bag(s.passage.ids)))
        frequencies = bags | beam.Values() | beam.CombineGlobally(_StoriesPerId(size))
        clusters = (
            bags
            | Sample(sample)
            | beam.Map(_fit, beam.pvalue.AsSingleton(frequencies), stories, count, seed)
        )
        _ = clusters | beam.Map(
            lambda arrays: storage.write_arrays(output / "clusters.npz", arrays)
        )
        _ = (
            encoded
            | beam.Map(_topic_and_size, beam.pvalue.AsSingleton(clusters))
            | beam.CombinePerKey(sum)
            | WriteRecords(output / "sentences")
        )

    # One more sentence each, so that no prior is zero.
    sentences = np.ones(count)
    for topic, total in storage.read_json_lines(output / "sentences-*"):
        sentences[topic] += total
    commonest_words = {id_: word for word, id_ in reversed(list(preparation.table.items()))}
    descriptions = [
        {"prior": prior, "keywords": [commonest_words[id_] for id_ in _heaviest(centre)]}
        for prior, centre in zip(
            sentences / sentences.sum(), output.arrays()["centres"], strict=True
        )
    ]
    storage.write_json(output / "topics.json", descriptions)


def bag(ids: Ids) -> Bag:
    return np.unique(ids, return_counts=True)


def nearest_topic(ids: Ids, clusters: dict[str, NDArray]) -> int:
    present, counts = bag(ids)
    return int(
        np.argmax(clusters["centres"][:, present] @ _weights(present, counts, clusters["idf"]))
    )


def _topic_and_size(story: Encoded, clusters: dict[str, NDArray]) -> tuple[int, int]:
    return nearest_topic(story.passage.ids, clusters), len(story.passage)


def _weights(ids: NDArray, counts: NDArray, idf: NDArray) -> NDArray:
    return ((1 + np.log(counts)) * idf[ids]).astype(np.float32)


def _heaviest(centre: NDArray) -> Iterator[int]:
    return (id_ for id_ in np.argsort(-centre, kind="stable")[:KEYWORDS] if centre[id_] > 0)


def _fit(
    bags: Sequence[Bag], frequencies: NDArray, stories: int, count: int, seed: int
) -> dict[str, NDArray]:
    """Spherical k-means. Seeded at full width, it would spend most clusters on single stories."""
    idf = np.log((1 + stories) / (1 + frequencies)).astype(np.float32)
    rows = np.cumsum([0, *(len(ids) for ids, _ in bags)])
    ids, counts = (np.concatenate(column) for column in zip(*bags, strict=True))
    vectors = normalize(
        sparse.csr_matrix((_weights(ids, counts, idf), ids, rows), (len(bags), len(idf)))
    )
    width = min(_SEEDING_WIDTH, *vectors.shape)
    reduced = normalize(TruncatedSVD(width, random_state=seed).fit_transform(vectors))
    labels = KMeans(count, random_state=seed).fit_predict(reduced)
    for _ in range(_REFINEMENTS):
        members = sparse.csr_matrix(labels == np.arange(count)[:, None], dtype=np.float32)
        centres = normalize((members @ vectors).toarray())
        labels = np.argmax(vectors @ centres.T, axis=1)
    return {"centres": centres, "idf": idf}


class _StoriesPerId(beam.CombineFn):
    def __init__(self, size: int) -> None:
        self._size = size

    def create_accumulator(self) -> NDArray:
        return np.zeros(self._size, np.int64)

    def add_input(self, counts: NDArray, story: Bag) -> NDArray:
        counts[story[0]] += 1
        return counts

    def merge_accumulators(self, partial_counts: Any) -> NDArray:
        return sum(partial_counts, self.create_accumulator())

    def extract_output(self, counts: NDArray) -> NDArray:
        return counts
