"""The Beam step from corpus records to passages of ids."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import apache_beam as beam
import numpy as np

from storyseam.components.artifacts import Vocabulary
from storyseam.components.data.beam import stable_hash
from storyseam.components.data.passage import Passage
from storyseam.components.data.tf_tokenizer import GraphTokenizer
from storyseam.formats.corpus import from_record
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN, Task, evidence_of


class Encoded(NamedTuple):
    corpus: str
    #: Seeds every random choice about the passage. Ids alone may repeat in a corpus.
    identity: int
    passage: Passage

    def stories(self) -> Iterator["Encoded"]:
        starts = np.flatnonzero(self.passage.labels[1:]) + 1
        for index, story in enumerate(self.passage.split(starts)):
            yield Encoded(self.corpus, stable_hash(self.identity, index), story)


class Encode(beam.DoFn):
    """Labels are 1 where a story begins, or a turn for the speakers task."""

    def __init__(self, vocabulary: Vocabulary, task: Task) -> None:
        self._vocabulary, self._task = vocabulary, task

    def setup(self) -> None:
        self._tokenizer = GraphTokenizer(self._vocabulary.preparation())

    def process(self, record: dict[str, Any]) -> Iterator[Encoded]:
        transcript = from_record(record)
        sentences = transcript.sentences
        texts = [sentence.text for sentence in sentences]
        labels = np.zeros(len(sentences), np.int32)
        if self._task == "stories":
            labels[[0, *transcript.story_starts()]] = 1
            evidence = evidence_of(transcript)
        else:
            labels[[0, *transcript.turn_starts()]] = 1
            evidence = evidence_of(transcript.unlabelled())
        if evidence is None:
            evidence = np.full((len(sentences), EVIDENCE_CHANNELS), UNKNOWN, np.float32)
        words = np.array([sentence.word_count for sentence in sentences], np.int32)
        voices = np.unique([s.speaker or "" for s in sentences], return_inverse=True)[1]
        ids, sizes = self._tokenizer.encode(texts)
        passage = Passage(ids, sizes, words, labels, voices.astype(np.int32), evidence)
        yield Encoded(record["corpus"], stable_hash(transcript.id, texts), passage)
