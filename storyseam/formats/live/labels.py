"""Speakers' labels, such as ``MAN:``. One colon proves little, so earlier captions count too."""

from dataclasses import dataclass

from storyseam.text.speaker_marks import Mark, find_labels

_REMEMBERED_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class LabelFinder:
    earlier_text: str = ""

    def find(self, text: str) -> list[Mark]:
        if not any(sign in text for sign in ":[("):
            return []
        opening = len(self.earlier_text)
        return [
            Mark(label.start - opening, label.end - opening, label.speaker)
            for label in find_labels(self.earlier_text + text)
            if label.start >= opening and label.speaker
        ]

    def after(self, text: str) -> "LabelFinder":
        return LabelFinder(f"{self.earlier_text}{text}\n"[-_REMEMBERED_CHARACTERS:])
