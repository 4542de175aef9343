"""The default output: a table of stories, for a person at a terminal."""

from bisect import bisect_right

from storyseam.result import Result, Story
from storyseam.words import count_words
from storyseam.writers.plain import one_line
from storyseam.writers.selection import numbered_stories
from storyseam.writers.wording import clock, counted


def render(result: Result, *, only_stories: bool = False) -> str:
    numbered = numbered_stories(result, only_stories)
    stories = list(numbered.values())
    columns = {"#": [str(number) for number in numbered]}
    if any(story.start is not None for story in result.stories):
        columns["Start"] = ["-" if story.start is None else clock(story.start) for story in stories]
        columns["Length"] = [_length(story) for story in stories]
    else:
        columns["Sentences"] = [f"{s.first_sentence + 1}-{s.last_sentence + 1}" for s in stories]
    columns["Words"] = [f"{count_words(result.text(story)):,}" for story in stories]
    summary = counted(len(stories), "story", "stories")
    if result.turns:
        columns["Turns"] = [str(count) for count in _turns_heard(result, stories)]
        summary += ", " + counted(len(result.turns), "speaker turn", "speaker turns")
    # The first story starts because the transcript does, which says nothing about the model.
    columns["Confidence"] = [f"{s.confidence:.0%}" if s.first_sentence else "-" for s in stories]
    columns["Kind"] = [story.kind for story in stories]

    # Titles come last and unpadded, so wide characters cannot bend the table.
    titles = ["Title", *(one_line(story.title) for story in stories)]
    aligned = [_right_aligned([heading, *cells]) for heading, cells in columns.items()]
    rows = ["  ".join(cells) for cells in zip(*aligned, titles, strict=True)]
    return "\n".join([f"{one_line(result.id)}: {summary}", "", *rows, ""])


def _length(story: Story) -> str:
    return "-" if story.start is None or story.end is None else clock(story.end - story.start)


def _turns_heard(result: Result, stories: list[Story]) -> list[int]:
    """For each story, the turns that lie in it, wholly or in part."""
    starts = [turn.first_sentence for turn in result.turns]
    return [
        bisect_right(starts, story.last_sentence) - bisect_right(starts, story.first_sentence) + 1
        for story in stories
    ]


def _right_aligned(cells: list[str]) -> list[str]:
    width = max(map(len, cells))
    return [cell.rjust(width) for cell in cells]
