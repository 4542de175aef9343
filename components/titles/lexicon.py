"""Count the titler's lexicon: its words, their usual spellings, and how rare each is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from storyseam.titles.lexicon import ENDING, ending
from storyseam.titles.spellings import normal, unpunctuated
from storyseam.titles.spoken import split_sentences

_ENDINGS = 600
_RAREST = 9.0
#: "South" is often part of a name, and "south" is still the word.
_LOWER_CASE_WEIGHT = 4

#: From words and a part of speech, VERB or NOUN, to their dictionary forms.
Lemmatize = Callable[[list[str], str], list[str]]


def count_words(corpora: Mapping[str, list[list[str]]], size: int) -> tuple[list[str], NDArray]:
    """The spellings, then the endings, and the rarity of each. A corpus is stories of sentences."""
    word_of = cache(lambda token: normal(unpunctuated(token)[0]))
    shares: dict[str, float] = defaultdict(float)
    inside: Counter[str] = Counter()
    for stories in corpora.values():
        uses: Counter[str] = Counter()
        for story in stories:
            split = split_sentences(story, None)
            uses.update(set(map(word_of, chain.from_iterable(split))))
            cased = (not (text.isupper() or text.islower()) for text in story)
            inside.update(chain.from_iterable(words[1:] for words in compress(split, cased)))
        for word, count in uses.items():
            # Each corpus has the same say in what is rare. One story does not make a word common.
            shares[word] += (count - 0.8) / len(stories) / len(corpora)
    written: Counter[str] = Counter(dict.fromkeys(shares, 0))
    for token, count in inside.items():
        spelling, _, quoted = unpunctuated(token)
        weight = _LOWER_CASE_WEIGHT if spelling.islower() else not quoted
        written[spelling.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")] += weight * count

    usual = {spelling.lower(): spelling for spelling, _ in reversed(written.most_common())}
    ranked = sorted(shares, key=lambda word: (-shares[word], word))
    words = [word for word in ranked if word[:1].isalpha() or word == "&"][:size]
    rare = Counter(ending(word) for word in sorted(shares.keys() - set(words)) if word)
    endings = [ENDING, *(each for each, _ in rare.most_common(_ENDINGS))]
    rarity = [-np.log(max(shares[word], np.exp(-_RAREST))) for word in words]
    return [usual[word] for word in words] + endings, np.array(rarity + [_RAREST] * len(endings))


def lexicon_arrays(
    spellings: list[str], rarity: NDArray, tagged: Iterable[tuple[str, str]], lemmatize: Lemmatize
) -> dict[str, NDArray]:
    """``tagged`` has the lower-case words of some text, each with its part of speech."""
    words = [spelling.lower() for spelling in spellings]
    rows = {word: row for row, word in enumerate(words)}
    uses, nouns, verbs = np.zeros((3, len(words)))
    for (word, tag), count in Counter(tagged).items():
        row = rows.get(word, rows.get(ending(word), rows[ENDING]))
        uses[row] += count
        nouns[row] += count * tag.startswith("NN")
        verbs[row] += count * tag.startswith("VB")
    endings = ending_rows(words)
    noun = (nouns + ((nouns + 1) / (uses + 1))[endings]) / (uses + 1)

    base, gerund = np.arange(len(words)), np.zeros(len(words), int)
    real = words[: rows[ENDING]]
    for row, forms in enumerate(zip(lemmatize(real, "VERB"), lemmatize(real, "NOUN"), strict=True)):
        verb, singular = (rows.get(form, row) for form in forms)
        if words[row].endswith("'s"):
            base[row] = rows.get(words[row][:-2], row)
        elif spellings[row].islower():
            is_verb = verbs[row] > 0.1 * uses[row] or (verbs[verb] and not uses[row])
            base[row] = verb if is_verb else singular if noun[row] > 0.5 else row
            if is_verb and verb != row and words[row].endswith("ing") and not gerund[verb]:
                gerund[verb] = row
    return {
        "words": np.frombuffer("\n".join(spellings).encode(), np.uint8),
        "rarity": rarity,
        "noun": noun,
        "base": base.astype(np.uint16),
        "gerund": gerund[base].astype(np.uint16),
    }


def ending_rows(words: list[str]) -> NDArray:
    rows = {word: row for row, word in enumerate(words) if word.startswith(ENDING)}
    return np.array([rows.get(word, rows.get(ending(word), rows[ENDING])) for word in words])
