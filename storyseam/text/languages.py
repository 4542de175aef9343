"""Which language a text is in, and what is known of each."""

from collections.abc import Sequence
from functools import cache

import pycld2

from storyseam.text.language_tags import language_code

ENGLISH = "en"
#: The languages that the multilingual model's teacher aligns with English.
_ALIGNED = """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk
    mn mr ms my nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"""
#: The detector can hardly tell the last two from Croatian and Norwegian.
COVERED = frozenset([*_ALIGNED.split(), "bs", "nn"])
#: The detector's own spellings. Its Scots is nearly always hesitant English.
_DETECTED = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sco": ENGLISH}
_STOP_LIST_OF = {"nb": "no", "nn": "no", "bs": "hr", "fil": "tl"}
_SAMPLES, _SAMPLE_CHARACTERS = 16, 100
_SCANT, _LONG = 50, 400


def detect_language(text: str | Sequence[str]) -> str | None:
    """The main language of running text or sentences. None if they show too little of any.

    It reads samples from all over the text, so it takes no longer on a long one.
    """
    sample = _sample(text)
    if not sample.isprintable():  # The detector refuses control characters.
        sample = "".join(character if character.isprintable() else " " for character in sample)
    if len(sample) <= _LONG:
        # A few words get the benefit of the doubt.
        found = _detect(sample, hintLanguage=ENGLISH)
        is_scant = sample.isascii() and len(sample) < _SCANT
        return None if is_scant and found != ENGLISH else found
    if found := _detect(sample):
        return found
    # It is often unsure of Spanish.
    return found if (found := _detect(sample, bestEffort=True)) in COVERED else None


def _detect(sample: str, **leanings: object) -> str | None:
    is_sure, _, ((_, code, _, _), *_) = pycld2.detect(sample, isPlainText=True, **leanings)
    return _DETECTED.get(code, code) if is_sure and not code.startswith(("un", "xx")) else None


def is_english(language: str | None) -> bool:
    """Text that shows no language is read as English."""
    return language_code(language) in (None, ENGLISH)


def language_name(language: str) -> str:
    """Such as "German (de)", for messages."""
    names = {_DETECTED.get(code, code): name for name, code in reversed(pycld2.LANGUAGES)}
    name = (names | {ENGLISH: "English", "zh": "Chinese"}).get(language_code(language))
    return f"{name.replace('_', ' ').title()} ({language})" if name else f"the language {language}"


def turns_are_guessed(language: str | None) -> bool:
    """The bundled speaker model reads English wording."""
    return is_english(language)


@cache
def stop_words(language: str) -> frozenset[str]:
    """Stopwords ISO's list, in lower case. Empty for a language that it lacks."""
    import stopwordsiso  # It reads all its lists, which English need not wait for.

    code = language_code(language) or language
    words = stopwordsiso.stopwords(_STOP_LIST_OF.get(code, code))
    return frozenset(word.lower() for word in words)


def _sample(text: str | Sequence[str]) -> str:
    size = _SAMPLE_CHARACTERS
    if isinstance(text, str):
        step = max(len(text) // _SAMPLES, size)
        parts = [text[start : start + size] for start in range(0, len(text), step)]
        return " ".join(("" if step == size else " ").join(parts).split())
    # Runs of sentences, since one alone may be "Yes."
    step = max(len(text) // _SAMPLES, 4)
    runs = (text[start : start + 4] for start in range(0, len(text), step))
    return _sample(" ".join(sentence[: _SAMPLES * size] for run in runs for sentence in run))
