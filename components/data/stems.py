"""The stems that the paper's story model reads: Porter's in English, and Snowball's elsewhere."""

import unicodedata
from collections.abc import Callable
from functools import cache

import snowballstemmer
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from storyseam.text.languages import ENGLISH, stop_words
from storyseam.words import has_unspaced_script

#: What the apostrophe leaves of "we'll" and "don't", and the fillers of speech.
_REMNANTS = "ll ve don didn doesn isn wasn aren weren hasn haven wouldn couldn shouldn"
_FILLERS = "did does doing uh um oh yeah okay ok"
_SNOWBALL = """ar arabic, hy armenian, eu basque, ca catalan, cs czech, da danish, nl dutch,
    eo esperanto, et estonian, fi finnish, fr french, de german, el greek, hi hindi, hu hungarian,
    id indonesian, ga irish, it italian, lt lithuanian, ne nepali, no norwegian, nb norwegian,
    nn norwegian, fa persian, pl polish, pt portuguese, ro romanian, ru russian, sr serbian,
    hr serbian, bs serbian, st sesotho, es spanish, sv swedish, ta tamil, tr turkish, uk ukrainian,
    yi yiddish"""


def stem_of(word: str, language: str) -> str | None:
    """Of a case-folded word. None for a stop word, a number or a lone letter."""
    word = unicodedata.normalize("NFC", word)
    is_word = any(map(str.isalpha, word)) and (len(word) > 1 or has_unspaced_script(word))
    return _stemmer(language)(word) if is_word and word not in _stop_words(language) else None


@cache
def _stop_words(language: str) -> frozenset[str]:
    if language == ENGLISH:
        return ENGLISH_STOP_WORDS | {*_REMNANTS.split(), *_FILLERS.split()}
    return frozenset(word.casefold() for word in stop_words(language))


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    """In a language that has none, a word is its own stem."""
    if language == ENGLISH:
        return PorterStemmer().stem
    name = dict(pair.split() for pair in _SNOWBALL.split(",")).get(language)
    if name not in snowballstemmer.algorithms():
        return str
    # A stemmer holds the word that it works on, so threads cannot share one.
    return lambda word: snowballstemmer.stemmer(name).stemWord(word)
