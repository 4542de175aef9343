"""Where a transcript breaks into paragraphs, for the formats that print all of it."""

from dataclasses import dataclass
from itertools import pairwise

from storyseam.result import Result
from storyseam.words import join_sentences

#: A paragraph of one voice ends with the sentence that takes it past this.
PARAGRAPH_WORDS = 120


@dataclass(frozen=True)
class Paragraph:
    #: The voice changes here. That says nothing of who speaks, or whether they spoke before.
    new_turn: bool
    #: The name that the input gives this voice.
    speaker: str | None


def paragraph_starts(result: Result) -> dict[int, Paragraph]:
    """The paragraphs by first sentence. Every story and every turn starts one."""
    speakers = {turn.first_sentence: turn.speaker for turn in result.turns}
    stories = {story.first_sentence for story in result.stories}
    starts = {}
    speaker = None
    words = 0
    for index, sentence in enumerate(result.sentences):
        if index in speakers or index in stories or words > PARAGRAPH_WORDS:
            speaker = speakers.get(index, speaker)
            starts[index] = Paragraph(new_turn=index > 0 and index in speakers, speaker=speaker)
            words = 0
        words += sentence.word_count
    return starts


def spaces_after(result: Result) -> list[str]:
    """What follows each sentence in a paragraph: a space, or nothing in a script that has none."""
    pairs = pairwise(sentence.text for sentence in result.sentences)
    return [join_sentences((a, b)).removeprefix(a).removesuffix(b) for a, b in pairs] + [""]
