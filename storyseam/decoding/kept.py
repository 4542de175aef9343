"""With ``keep_stories``, what the input says stands, and the model fills in only the rest."""

from dataclasses import replace
from statistics import mode

import numpy as np

from storyseam.decoding.cut import Cut
from storyseam.errors import InputError
from storyseam.result import Result, Story
from storyseam.transcript import Kind, Transcript, labelled_kinds


def own_cut(transcript: Transcript, found: Cut) -> Cut:
    """The input's boundaries, beside the model's probabilities."""
    starts = transcript.story_starts()
    for name, labels in (("titles", transcript.titles), ("kinds", transcript.kinds)):
        if labels and len(labels) != len(starts) + 1:
            raise InputError(
                f'its sentences make {len(starts) + 1} stories, but "{name}" lists {len(labels)}. '
                "Give one for each story, in order."
            )
    kinds = labelled_kinds(transcript) or _found_kinds(starts, found)
    return Cut(starts, [1.0] * len(starts), found.probabilities, kinds)


def _found_kinds(starts: list[int], found: Cut) -> list[Kind]:
    """For each span, the kind that the model gave to most of its sentences."""
    if not found.kinds:
        return []
    sentences = len(found.probabilities)
    kinds = np.repeat(found.kinds, np.diff([0, *found.starts, sentences]))
    return [mode(part.tolist()) for part in np.split(kinds, starts)]


def with_earlier_findings(filled: Result, transcript: Transcript) -> Result:
    """``filled`` has the input's boundaries, titles and kinds, and the model's word on all else."""
    earlier = transcript.result
    # A transcript that was changed after it was read has outgrown its result.
    if earlier is None or earlier.sentences != transcript.sentences:
        return filled

    def merged(new: Story, old: Story) -> Story:
        return replace(
            new,
            confidence=old.confidence,
            keywords=old.keywords or new.keywords,
            summary=old.summary or new.summary,
        )

    models = dict(filled.models) | dict(earlier.models)
    if not filled.turns:
        models.pop("speakers", None)
    return replace(
        filled,
        models=models,
        stories=tuple(map(merged, filled.stories, earlier.stories)),
        turns=filled.turns and (earlier.turns or filled.turns),
        story_probabilities=earlier.story_probabilities,
    )
