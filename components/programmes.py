"""Gather the held-out transcripts. A loose story has no boundary to score, so those are joined."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam

from storyseam.components.artifacts import HELD_OUT, Corpus, Programmes
from storyseam.components.data.beam import (
    BeamOptions,
    ReadRecords,
    WriteRecords,
    pipeline,
    stable_hash,
)
from storyseam.components.data.shuffling import Shuffled, fill_programmes, in_bucket
from storyseam.scorer import Task
from storyseam.text.languages import ENGLISH
from storyseam.words import count_words

PSEUDO_CORPUS = "pseudo_programmes"

Record = dict[str, Any]


def programmes(
    output: Programmes, corpus: Corpus, task: Task, programme_words: int, beam_options: BeamOptions
) -> None:
    statistics = corpus.statistics()
    with pipeline(beam_options) as root:
        for split in HELD_OUT:
            # By corpus, so that a real programme that happens to have one story stays whole.
            loose = {
                name: counts["words"]
                for name, counts in statistics[split].items()
                if task == "stories" and not counts["programmes"]
            }
            languages = corpus.main_languages(split)
            whole, stories = (
                root
                | f"Read {split}" >> ReadRecords(corpus.shards(split))
                | f"Sort {split}" >> beam.Partition(_is_loose, 2, loose)
            )
            joined = (
                stories
                | f"Draw {split}" >> beam.Map(_draw, split, sum(loose.values()), languages)
                | f"Shuffle {split}" >> Shuffled()
                | f"Join {split}" >> beam.FlatMap(_join, programme_words)
            )
            both = (whole, joined) | f"Gather {split}" >> beam.Flatten()
            _ = both | f"Write {split}" >> WriteRecords(output / split)


def _is_loose(record: Record, _: int, loose: dict[str, int]) -> int:
    return int(record["corpus"] in loose)


def _draw(
    record: Record, split: str, words: int, languages: dict[str, str]
) -> tuple[str, tuple[int, Record]]:
    """A change of language would give a boundary away, so each has its own programmes."""
    language, draw = languages[record["corpus"]], stable_hash(record["id"], record["sentences"])
    return in_bucket((split, language), words, draw, record | {"language": language})


def _words(record: Record) -> int:
    return sum(count_words(sentence["text"]) for sentence in record["sentences"])


def _join(bucket: tuple[str, list[Record]], programme_words: int) -> Iterator[Record]:
    for stories in fill_programmes(bucket[1], _words, programme_words):
        language = stories[0]["language"]
        yield {
            "format_version": stories[0]["format_version"],
            "corpus": PSEUDO_CORPUS if language == ENGLISH else f"{PSEUDO_CORPUS}_{language}",
            "language": language,
            "id": "+".join(story["id"] for story in stories),
            "titles": [story.get("titles", [None])[0] for story in stories],
            "sentences": [
                {"text": sentence["text"], "story": index}
                for index, story in enumerate(stories)
                for sentence in story["sentences"]
            ],
        }
