"""The Beam step from corpus records to passages of ids."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import apache_beam as beam
import numpy as np
from numpy.typing import NDArray

from storyseam.components.artifacts import Vocabulary
from storyseam.components.data.beam import stable_hash
from storyseam.components.data.passage import Passage, Side
from storyseam.components.data.tf_tokenizer import GraphTokenizer
from storyseam.formats.corpus import from_record
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN, Task, evidence_of
from storyseam.transcript import KINDS, Transcript, labelled_kinds


class Encoded(NamedTuple):
    corpus: str
    #: Seeds every random choice about the passage. Ids alone may repeat in a corpus.
    identity: int
    passage: Passage
    #: One for each story, or none at all.
    titles: tuple[str | None, ...] = ()

    def stories(self) -> Iterator["Encoded"]:
        starts = np.flatnonzero(self.passage.labels[1:]) + 1
        for index, story in enumerate(self.passage.split(starts)):
            yield Encoded(self.corpus, stable_hash(self.identity, index), story)


class Encode(beam.DoFn):
    """Labels are 1 where a story begins, or a turn for the speakers task."""

    def __init__(
        self, vocabulary: Vocabulary, task: Task, untitled_stories: Collection[str] = ()
    ) -> None:
        self._vocabulary, self._task, self._untitled_stories = vocabulary, task, untitled_stories

    def setup(self) -> None:
        self._tokenizer = GraphTokenizer(self._vocabulary.preparation())

    def process(self, record: dict[str, Any]) -> Iterator[Encoded]:
        yield self._encode(from_record(record), record["corpus"])

    def _encode(self, transcript: Transcript, corpus: str) -> Encoded:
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
        story = np.cumsum(labels) - 1
        if self._task == "stories":
            kinds = _kind_numbers(transcript, story[-1] + 1, corpus in self._untitled_stories)
            passage = passage.with_side({Side.KIND: kinds[story], Side.TURN: evidence[:, 1]})
        titles = transcript.titles if len(transcript.titles) == story[-1] + 1 else ()
        return Encoded(corpus, stable_hash(transcript.id, texts), passage, titles)


def _kind_numbers(transcript: Transcript, stories: int, untitled_stories: bool) -> NDArray:
    """Each story's place in ``KINDS``, or ``UNKNOWN``."""
    kinds = labelled_kinds(transcript)
    if len(kinds) != stories:
        return np.full(stories, KINDS.index("story") if stories == 1 else UNKNOWN)
    numbers = np.array([KINDS.index(kind) for kind in kinds])
    doubtful = untitled_stories and not transcript.kinds
    return np.where(doubtful & (numbers > 0), UNKNOWN, numbers)
