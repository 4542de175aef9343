"""The turns that a feed marks, and those that the model finds where it marks none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from storyseam.decoding.by_settings import decoder_of
from storyseam.scorer import Scores
from storyseam.stream.heard import Heard
from storyseam.text.speaker_marks import LONGEST_MEAN_TURN_WORDS

CONTEXT_WORDS = 200
#: A gap is decided once this many words follow it, and as many gaps as the delay allows at once.
_LOOK_AHEAD_WORDS = 30
_MOST_STEP_WORDS = 50
#: A feed that has marked many turns is trusted for this long after its last mark.
_MOST_TRUSTED_WORDS = 10 * LONGEST_MEAN_TURN_WORDS


@dataclass(slots=True)
class TurnWatch:
    """Its numbers are places in the feed, in words."""

    #: Earlier gaps are decided.
    first_open: int = 1
    due: int = 0
    #: Up to here, the feed's own marks are taken to be all the turns.
    trusted: int = 0
    #: When a model was last wanted, there was none for the language.
    lacks_model: bool = False

    def look(
        self, heard: Heard, score: Callable[[Heard], Scores | None], delay: int, is_final: bool
    ) -> Iterator[tuple[int, float]]:
        """Each new turn, with its confidence. A marked turn comes at once, after any before it."""
        indexes = range(heard.index(self.first_open), len(heard.sentences))
        marked = [heard.positions[index] for index in indexes if heard.sentences[index].turn_mark]
        if not (marked or is_final or heard.words >= self.due):
            return
        ahead = min(_LOOK_AHEAD_WORDS, delay // 2)
        ripe = heard.words - 1 if is_final else max([heard.words - max(ahead, 1), *marked])
        window = heard.since(self.first_open - CONTEXT_WORDS)
        scored = cache(lambda: score(window))
        for index in range(window.index(self.first_open), window.index(ripe + 1)):
            position, sentence = window.positions[index], window.sentences[index]
            if sentence.turn_mark:
                if not sentence.story_mark:
                    trusted = max(self.trusted, position) + LONGEST_MEAN_TURN_WORDS
                    self.trusted = min(trusted, position + _MOST_TRUSTED_WORDS)
                yield position, 1.0
            elif position > self.trusted and sentence.speaker is None:
                scores = scored()
                self.lacks_model = scores is None
                if scores is None:
                    continue
                probability = float(scores.values[index, 1])
                if probability > decoder_of(scores, "threshold")["threshold"]:
                    yield position, probability
        self.first_open = max(self.first_open, ripe + 1)
        self.due = heard.words + min(_MOST_STEP_WORDS, delay - ahead)
