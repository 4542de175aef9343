"""The language of a feed, which may change with the programme."""

import warnings
from dataclasses import dataclass, replace

from storyseam import coverage
from storyseam.errors import LanguageWarning
from storyseam.scorer import Scores
from storyseam.stream.heard import Heard
from storyseam.text.languages import detect_language

#: It is judged by this many words, and again after as many as the second figure at most.
_SAMPLE_WORDS, _STEP_WORDS = 400, 100
#: On fewer words, the detector is too unsure for a warning.
_SURE_WORDS = 100


@dataclass(frozen=True, slots=True)
class FeedLanguage:
    tag: str | None = None
    #: The word from which it is looked for again.
    due: int = 0
    #: Each language gets one warning, however long the feed.
    warned: frozenset[str | None] = frozenset()

    def after(self, heard: Heard, caption: str) -> "FeedLanguage":
        if heard.words < self.due:
            return self
        recent = [sentence.text for sentence in heard.since(heard.words - _SAMPLE_WORDS).sentences]
        tag = detect_language(" ".join([*recent, caption])) or self.tag
        return replace(self, tag=tag, due=heard.words + min(heard.words // 2, _STEP_WORDS))

    def checked(self, heard: Heard, stories: Scores, lacks_turns: bool) -> "FeedLanguage":
        """Warns if the models are not for it."""
        if self.tag in self.warned or heard.words < _SURE_WORDS:
            return self
        for shortfall in coverage.shortfalls(self.tag, stories, lacks_turns):
            warnings.warn(shortfall, LanguageWarning, stacklevel=2)
            return replace(self, warned=self.warned | {self.tag})
        return self
