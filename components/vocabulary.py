"""Build the word-to-id table, from the training split alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Literal

import apache_beam as beam
import tensorflow as tf

from storyseam import storage
from storyseam.components.artifacts import Corpus, Vocabulary
from storyseam.components.data.beam import BeamOptions, ReadRecords, WriteRecords, pipeline
from storyseam.components.data.stems import stem_of
from storyseam.components.data.tf_tokenizer import split_words
from storyseam.errors import InputError
from storyseam.text.languages import ENGLISH
from storyseam.text.tokenizer import TextPreparation, for_any_script

Kind = Literal["stems", "words"]
UNKNOWN_WORD = 1
#: A spelling and its language.
Word = tuple[str, str]


def vocabulary(
    output: Vocabulary,
    corpus: Corpus,
    kind: Kind,
    size: int,
    min_count: int,
    beam_options: BeamOptions,
) -> None:
    languages = corpus.main_languages("train")
    splitting = TextPreparation(kind, {})
    if set(languages.values()) != {ENGLISH}:
        splitting = for_any_script(splitting)
    with pipeline(beam_options) as root:
        _ = (
            root
            | ReadRecords(corpus.shards("train"))
            | beam.FlatMap(_count_words, splitting.to_json(), kind, languages)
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
    preparation = replace(splitting, table=table, unknown=unknown)
    storage.write_bytes(output / "text.json", preparation.to_json().encode())


@cache
def _splitter(preparation: str) -> Any:
    return tf.function(
        lambda text: split_words(text[None], TextPreparation.from_json(preparation)).values,
        input_signature=[tf.TensorSpec([], tf.string)],
        autograph=False,
    ).get_concrete_function()


def _count_words(
    record: dict[str, Any], preparation: str, kind: Kind, languages: Mapping[str, str]
) -> Iterator[tuple[Word, int]]:
    text = " ".join(sentence["text"] for sentence in record["sentences"])
    words = _splitter(preparation)(tf.constant(text))
    for word, count in Counter(words.numpy().tolist()).items():
        yield (word.decode(), languages[record["corpus"]] if kind == "stems" else ""), count


def _key_by_word(word: Word, count: int) -> Iterator[tuple[str, tuple[int, str]]]:
    yield word[0], (count, word[0])


def _key_by_stem(word: Word, count: int) -> Iterator[tuple[str, tuple[int, str]]]:
    if stem := stem_of(*word):
        yield stem, (count, word[0])


def _entry(key: str, uses: Any) -> tuple[int, str, list[str]]:
    """A stem's count, the stem, and its words with the commonest first."""
    counted = sorted(uses, reverse=True)
    return sum(count for count, _ in counted), key, [word for _, word in counted]
