"""Build the word-to-id table, from the training split alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, Literal

import apache_beam as beam
import tensorflow as tf
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from storyseam import storage
from storyseam.components.artifacts import Corpus, Vocabulary
from storyseam.components.data.beam import BeamOptions, ReadRecords, WriteRecords, pipeline
from storyseam.components.data.tf_tokenizer import split_words
from storyseam.errors import InputError
from storyseam.text.tokenizer import TextPreparation

Kind = Literal["stems", "words"]
UNKNOWN_WORD = 1
#: What the apostrophe leaves of "we'll" and "don't", and the fillers of speech.
_REMNANTS = "ll ve don didn doesn isn wasn aren weren hasn haven wouldn couldn shouldn"
_FILLERS = "did does doing uh um oh yeah okay ok"
_STOP_WORDS = ENGLISH_STOP_WORDS | {*_REMNANTS.split(), *_FILLERS.split()}


def vocabulary(
    output: Vocabulary,
    corpus: Corpus,
    kind: Kind,
    size: int,
    min_count: int,
    beam_options: BeamOptions,
) -> None:
    with pipeline(beam_options) as root:
        _ = (
            root
            | ReadRecords(corpus.shards("train"))
            | beam.FlatMap(_count_words, kind)
            | beam.CombinePerKey(sum)
            | beam.FlatMapTuple(_key_by_stem if kind == "stems" else _key_by_word)
            | beam.GroupByKey()
            | beam.MapTuple(_entry)
            | beam.Filter(lambda entry: entry[0] >= min_count)
            | beam.combiners.Top.Of(size)
            | beam.FlatMap()
            | WriteRecords(output / "counts")
        )
    entries = sorted(storage.read_json_lines(output / "counts-*"), reverse=True)
    if not entries:
        raise InputError(
            f"No word of the training data occurs {min_count} times, stop words aside. "
            "Add data, or lower text.min_count."
        )
    # Stop words are dropped by being left out, so with stems every other absent word is too.
    unknown = UNKNOWN_WORD if kind == "words" else None
    numbered = enumerate(entries, start=(unknown or 0) + 1)
    table = {word: id_ for id_, (_, _, words) in numbered for word in words}
    preparation = replace(TextPreparation(kind, table), unknown=unknown)
    storage.write_bytes(output / "text.json", preparation.to_json().encode())


@cache
def _splitter(kind: Kind) -> Any:
    return tf.function(
        lambda text: split_words(text[None], TextPreparation(kind, {})).values,
        input_signature=[tf.TensorSpec([], tf.string)],
        autograph=False,
    ).get_concrete_function()


def _count_words(record: dict[str, Any], kind: Kind) -> Iterator[tuple[str, int]]:
    text = " ".join(sentence["text"] for sentence in record["sentences"])
    for word, count in Counter(_splitter(kind)(tf.constant(text)).numpy().tolist()).items():
        yield word.decode(), count


def _key_by_word(word: str, count: int) -> Iterator[tuple[str, tuple[int, str]]]:
    yield word, (count, word)


def _key_by_stem(word: str, count: int) -> Iterator[tuple[str, tuple[int, str]]]:
    if len(word) > 1 and word not in _STOP_WORDS and any(map(str.isalpha, word)):
        yield _stemmer().stem(word), (count, word)


@cache
def _stemmer() -> PorterStemmer:
    return PorterStemmer()


def _entry(key: str, uses: Any) -> tuple[int, str, list[str]]:
    """A stem's count, the stem, and its words with the commonest first."""
    counted = sorted(uses, reverse=True)
    return sum(count for count, _ in counted), key, [word for _, word in counted]
