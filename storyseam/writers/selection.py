"""Which of a result's stories a format lists."""

from storyseam.result import Result, Story


def numbered_stories(result: Result, only_stories: bool) -> dict[int, Story]:
    """By their number in the whole result, from 1, so that every format counts alike."""
    return {
        number: story
        for number, story in enumerate(result.stories, start=1)
        if story.kind == "story" or not only_stories
    }
