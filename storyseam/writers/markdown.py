"""The whole transcript in Markdown, under a heading for each story."""

import re

from storyseam.result import Result
from storyseam.writers.paragraphs import paragraph_starts, spaces_after
from storyseam.writers.plain import one_line
from storyseam.writers.selection import numbered_stories
from storyseam.writers.wording import clock

TURN_MARK = "»"

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$]")
_LIST_OR_RULE = re.compile(r"^(?=[-+])|^\d+(?=[.)](?: |$))")


def render(result: Result, *, only_stories: bool = False) -> str:
    paragraphs, spaces = paragraph_starts(result), spaces_after(result)
    parts = [f"# {escaped(result.id)}"]
    for story in numbered_stories(result, only_stories).values():
        time = "" if story.start is None else f"{clock(story.start)} "
        kind = "" if story.kind == "story" else f" *({story.kind})*"
        parts.append(f"\n\n## {time}{escaped(story.title)}{kind}")
        if summary := escaped(story.summary):
            parts.append(f"\n\n> {summary}")
        for index in range(story.first_sentence, story.last_sentence + 1):
            paragraph = paragraphs.get(index)
            if paragraph is None:
                lead = spaces[index - 1]
            elif paragraph.speaker and (paragraph.new_turn or index == story.first_sentence):
                lead = f"\n\n**{escaped(paragraph.speaker)}:** "
            else:
                lead = f"\n\n{TURN_MARK} " if paragraph.new_turn else "\n\n"
            parts.append(lead + escaped(result.sentences[index].text))
    return "".join(parts) + "\n"


def escaped(text: str) -> str:
    return _LIST_OR_RULE.sub(r"\g<0>\\", _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text)))
