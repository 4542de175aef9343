"""A better model's scores as targets, also for transcripts that have no labels."""

from dataclasses import replace

import numpy as np

from storyseam.components.artifacts import Vocabulary
from storyseam.components.data.encoding import Encode, Encoded
from storyseam.components.data.passage import Side
from storyseam.components.settings.data import Mixing
from storyseam.models import open_scorer
from storyseam.scorer import NEWS_SCORES, UNKNOWN, PreparedText
from storyseam.transcript import Transcript


class EncodeAndTeach(Encode):
    """Only talk and unlabelled transcripts are taught: a bulletin's own labels are surer."""

    def __init__(self, vocabulary: Vocabulary, mixing: Mixing, labelled: bool) -> None:
        super().__init__(vocabulary, "stories", mixing.untitled_stories)
        self._mixing, self._labelled = mixing, labelled

    def setup(self) -> None:
        super().setup()
        self._teacher = open_scorer(str(self._mixing.teacher))

    def _encode(self, transcript: Transcript, corpus: str) -> Encoded:
        encoded = super()._encode(transcript, corpus)
        passage = encoded.passage
        if not self._labelled:
            passage = replace(passage, labels=np.zeros_like(passage.labels))
            passage = passage.with_side({Side.KIND: UNKNOWN, Side.CORPUS: UNKNOWN})
        if not self._labelled or corpus in self._mixing.conversations:
            # The teacher is told who speaks, which its pupil often is not.
            scores = self._teacher.score(PreparedText.of(transcript), ["stories"])["stories"]
            changes = scores.values[:, 1]
            news = scores.extras[NEWS_SCORES][:, 1] if NEWS_SCORES in scores.extras else 0
            passage = passage.with_side({Side.TAUGHT: changes, Side.TAUGHT_NEWS: changes * news})
        return encoded._replace(passage=passage)
