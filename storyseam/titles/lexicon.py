"""What is known of each English word. Rare words share the row of their ending."""

from collections.abc import Mapping

from numpy.typing import NDArray

#: Before an ending, in the list of words.
ENDING = "~"


class Lexicon:
    def __init__(self, arrays: Mapping[str, NDArray]) -> None:
        text = arrays["words"].tobytes().decode()
        #: As prose most often writes each: "NATO", "Paris", "river".
        self.spellings = text.split("\n")
        self._rows = dict(zip(text.lower().split("\n"), range(len(self.spellings)), strict=True))
        #: The rows from here on are endings.
        self.words = self._rows[ENDING]
        #: Minus the log of the share of stories that use the word.
        self.rarity = arrays["rarity"]
        #: The rows of "move" and "moving", for each form of a verb; of a plural's singular.
        self.base, self.gerund = arrays["base"], arrays["gerund"]
        #: The share of its uses that are as a noun.
        self.noun = arrays["noun"]

    def row(self, word: str) -> int:
        row = self._rows.get(word)
        return self._rows.get(ending(word), self.words) if row is None else row

    def stem(self, word: str) -> str:
        """One spelling for a word and its inflections."""
        if word not in self._rows:
            word = word.removesuffix("'s").rstrip("s'")
        row = self._rows.get(word)
        return word if row is None else self.spellings[self.base.item(row)]

    def usual_spelling(self, word: str) -> str | None:
        row = self._rows.get(word)
        return None if row is None else self.spellings[row]


def ending(word: str) -> str:
    return ENDING + ("0" if word[-1:].isdigit() else word[-2:] if word[-2:] == "'s" else word[-3:])
