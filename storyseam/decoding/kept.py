"""With ``keep_stories``, what the input says stands, and the model fills in only the rest."""

from dataclasses import replace

from storyseam.decoding.cut import Cut
from storyseam.errors import InputError
from storyseam.result import Result, Story
from storyseam.transcript import Kind, Transcript


def own_cut(transcript: Transcript, found: Cut) -> Cut:
    """The input's boundaries, beside the model's probabilities."""
    starts = transcript.story_starts()
    for name, labels in (("titles", transcript.titles), ("kinds", transcript.kinds)):
        if labels and len(labels) != len(starts) + 1:
            raise InputError(
                f'its sentences make {len(starts) + 1} stories, but "{name}" lists {len(labels)}. '
                "Give one for each story, in order."
            )
    return Cut(starts, [1.0] * len(starts), found.probabilities)


def with_own_labels(filled: Result, transcript: Transcript) -> Result:
    """``filled`` has the input's boundaries and titles, and the model's word on all else."""
    earlier = transcript.result
    # A transcript that was changed after it was read has outgrown its result.
    if earlier is not None and earlier.sentences == transcript.sentences:
        filled = _with_earlier_findings(filled, earlier)
    if not (kinds := own_kinds(transcript)):
        return filled
    stories = (replace(story, kind=kind) for story, kind in zip(filled.stories, kinds, strict=True))
    return replace(filled, stories=tuple(stories))


def own_kinds(transcript: Transcript) -> tuple[Kind, ...]:
    """Empty where the input does not say."""
    return transcript.kinds or _kinds_by_title(transcript.titles)


def _kinds_by_title(titles: tuple[str | None, ...]) -> tuple[Kind, ...]:
    """Without ``kinds``, a null title marks what is not a story, and its place says which."""
    if not any(titles):
        return ()
    at_the_ends: dict[int, Kind] = {0: "opening", len(titles) - 1: "closing"}
    return tuple(
        "story" if title is not None else at_the_ends.get(number, "break")
        for number, title in enumerate(titles)
    )


def _with_earlier_findings(filled: Result, earlier: Result) -> Result:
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
