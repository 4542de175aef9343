# ruff: noqa: SIM905
"""The small words that show where a phrase ends, in languages that have no learned grammar."""

from functools import cache
from typing import NamedTuple

from storyseam.text.languages import stop_words


class FunctionWords(NamedTuple):
    articles: frozenset[str]
    #: A noun phrase needs what follows one of these: "of", "and".
    binders: frozenset[str]
    #: A phrase may end before one of these, or run on through it.
    prepositions: frozenset[str]
    #: A clause may end before one of these.
    subordinators: frozenset[str]
    auxiliaries: frozenset[str]


#: A title that began just after one of these, or ended just before, would say the opposite.
NEGATIONS = frozenset(
    """kein keine keinen keiner nicht nie ohne pas aucun aucune sans jamais no sin nunca ningún
    ninguna ei eivät ilman non não sem niet geen inte ikke не нет 不 未 没 没有""".split()
)
#: After an auxiliary, their verb comes at the end of its clause.
VERB_LAST = ("de", "nl")

_LISTED = {
    "de": (
        "der die das den dem des ein eine einen einem einer eines",
        "und oder von vom zur zum",
        "in im an am auf aus bei beim für gegen mit nach über um unter vor wegen durch seit",
        "dass weil während nachdem",
        """hat haben hatte hatten ist sind war waren wird werden wurde wurden soll sollen will
        wollen kann können muss müssen darf dürfen sei seien habe""",
    ),
    "es": (
        "el la los las un una unos unas",
        "de del y e o al a",
        "en con por para contra sobre tras durante desde ante entre hasta según",
        "porque mientras aunque cuando donde pero luego después",
        "ha han había es son fue fueron está están será serán se que",
    ),
    "fi": ("", "ja tai sekä", "", "koska kun mutta jotta", "on ovat oli olivat"),
    "fr": (
        "le la les un une",
        "de du des et ou au aux à",
        "en dans sur pour par avec contre après depuis pendant lors chez entre selon vers avant",
        "car mais alors lorsque quand où tandis qui",
        "a ont avait est sont était été sera seront va vont se que",
    ),
    "it": (
        "il lo la i gli le un uno una",
        "di del dello della dei degli delle e o a al alla ai",
        "in nel nella nei su sul sulla per con contro dopo durante tra fra da dal dalla",
        "perché mentre quando dove ma",
        "ha hanno aveva è sono era stato stata sarà si che",
    ),
    "nl": (
        "de het een",
        "van en of",
        "in op aan bij voor tegen met na naar over om uit door tijdens tussen sinds",
        "dat omdat terwijl nadat maar",
        "heeft hebben had is zijn was waren wordt worden werd zal zullen wil kan moet moeten gaat",
    ),
    "pt": (
        "o a os as um uma",
        "de do da dos das e ou ao à",
        "em na nos nas com por pelo pela para contra sobre após durante desde entre",
        "porque enquanto quando onde mas",
        "tem têm é são foi foram está estão será vai se que",
    ),
}


@cache
def function_words(language: str | None) -> FunctionWords:
    """In a language that is not listed, any short stop word may be a preposition."""
    short = " ".join(word for word in stop_words(language or "") if len(word) <= 3)
    lists = _LISTED.get(language or "", ("", "", short, "", ""))
    return FunctionWords(*(frozenset(words.split()) - NEGATIONS for words in lists))
