"""What is known of each English word. Rare words share the row of their ending."""

from storyseam.bundled import Arrays

#: Before an ending, in the list of words.
ENDING = "~"


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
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

    def look_up(self, word: str) -> tuple[int, str]:
        """Its row, and one spelling for it and its inflections."""
        if (row := self._rows.get(word)) is not None:
            return row, self.base_spelling(row)
        stem = word.removesuffix("'s").rstrip("s'")
        if (row := self._rows.get(stem)) is not None:
            stem = self.base_spelling(row)
        return self._rows.get(ending(word), self.words), stem

    def base_spelling(self, row: int) -> str:
        return self.spellings[self.base.item(row)]

    def usual_spelling(self, word: str) -> str | None:
        row = self._rows.get(word)
        return None if row is None else self.spellings[row]


def ending(word: str) -> str:
    return ENDING + ("0" if word[-1:].isdigit() else word[-2:] if word[-2:] == "'s" else word[-3:])
