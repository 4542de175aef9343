"""Rebuild storyseam/titles/lexicon.json.gz from the train splits of the unrestricted corpora.

python -m benchmarks.fit_titles ../shared/data/stories
"""

import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Container
from itertools import islice
from pathlib import Path

import click
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from benchmarks.titles import Programme, joined, programmes
from storyseam.titles import lexicon
from storyseam.titles.tokens import core, normals, stems
from storyseam.titles.words import Words

CORPORA = [
    "abc_rural",
    "abc_science",
    "allsides_news",
    "bbc2225",
    "bbc_global_news",
    "changelog_news",
    "cnn_newsscape",
    "onestop_english",
    "optech_podcast",
    "qmsum_ami",
    "qmsum_committee",
    "reuters_c50",
    "voa_newscasts",
    "wikinews",
]
TRANSCRIPTS_PER_CORPUS = 2500
TITLES_PER_CORPUS = 600
VOCABULARY = 20_000
NAMES = 1500
BEFORE_VERBS = frozenset(
    [
        "i",
        "we",
        "he",
        "she",
        "they",
        "who",
        "which",
        "has",
        "have",
        "had",
        "been",
        "be",
        "will",
        "would",
        "can",
        "could",
        "should",
        "may",
        "not",
        "also",
    ]
)
BEFORE_NOUNS = frozenset(
    [
        "a",
        "an",
        "the",
        "its",
        "their",
        "his",
        "our",
        "your",
        "my",
        "of",
        "in",
        "on",
        "for",
        "with",
        "from",
    ]
)
#: A word's rates start from its ending's, as if seen this many times.
SMOOTHING = 3
LOWER_CASE_WEIGHT = 5


def count_features(corpora: list[list[Programme]]) -> dict:
    """The lexicon, but for what depends on titles."""
    counts: defaultdict[str, Counter] = defaultdict(Counter)
    spellings: defaultdict[str, Counter] = defaultdict(Counter)
    for corpus in corpora:
        stories = [story for programme, _ in corpus for story in programme]
        for story in stories:
            seen = set()
            for sentence in story:
                cased, previous, paused = not sentence.isupper(), "", True
                tokens = sentence.split()
                for index, (token, word) in enumerate(zip(tokens, normals(tokens), strict=True), 1):
                    pauses = index == len(tokens) or token[-1] in ",;:"
                    count = counts[word]
                    count["uses"] += 1
                    count["begins"] += paused
                    count["ends"] += pauses
                    if not paused:
                        count["verb"] += previous in BEFORE_VERBS
                        count["noun"] += previous in BEFORE_NOUNS
                        spellings[word][core(token)] += cased
                    seen.add(word)
                    previous, paused = word, pauses
            for word in seen:
                counts[word]["stories"] += 1
                # Each corpus has the same say in what is rare.
                counts[word]["share"] += 1 / len(stories) / len(corpora)

    spelt = (word for word in counts if re.fullmatch(r"[a-z][a-z.'-]*|&", word))
    common = set(sorted(spelt, key=lambda word: (-counts[word]["stories"], word))[:VOCABULARY])
    endings: defaultdict[str, Counter] = defaultdict(Counter)
    for word in sorted(counts.keys() - common):
        endings[lexicon.ending(word)].update(counts[word])

    def tenths(count: Counter, prior: Counter, rarity: float) -> list[int]:
        def rate(name: str, *among: str) -> float:
            expected = prior[name] / sum(prior[other] for other in among)
            total = sum(count[other] for other in among)
            return (count[name] + SMOOTHING * expected) / (total + SMOOTHING)

        odds = [math.log(p / (1 - p)) for p in (rate("begins", "uses"), rate("ends", "uses"))]
        return [round(10 * value) for value in (rarity, rate("verb", "verb", "noun"), *odds, 0)]

    table = {}
    for word in sorted(common):
        # "South" is often part of a name, and "south" is still the word.
        spellings[word][word] *= LOWER_CASE_WEIGHT
        spelling = max(spellings[word], key=spellings[word].get)
        rarity = min(round(-2 * math.log(counts[word]["share"])) / 2, 8)
        table[spelling if spelling.lower() == word else word] = tenths(
            counts[word], endings[lexicon.ending(word)], rarity
        )
    return {
        "format_version": lexicon.LEXICON_FORMAT_VERSION,
        "words": table,
        "names": count_names(corpora, table),
        "endings": {name: tenths(count, count, 8) for name, count in sorted(endings.items())},
    }


def count_names(corpora: list[list[Programme]], spellings: Container[str]) -> list[str]:
    """The commonest pairs of words that nearly always have capitals, though one alone has none."""
    sentences = (
        s for corpus in corpora for stories, _ in corpus for story in stories for s in story
    )
    text = "\n".join(sentence for sentence in sentences if not sentence.isupper())
    pairs = Counter(re.findall(r"(?<=[a-z] )(?=([A-Za-z]+ [A-Za-z]+)\b)", text))
    names = (
        pair
        for pair, count in pairs.most_common()
        if pair.istitle()
        and count > 4 * (pairs[pair.lower()] + pairs[pair.capitalize()])
        and any(word in spellings for word in pair.lower().split())
        and not any(word in lexicon.KINDS for word in pair.lower().split())
    )
    return sorted(islice(names, NAMES))


def fit_salience(corpora: list[list[Programme]], fitted: dict) -> None:
    """Add the weights, and each word's own term, of the model of which words a title has."""
    features, forms, targets = [], [], []
    for corpus in corpora:
        titled = 0
        for stories, titles in corpus:
            if titled >= TITLES_PER_CORPUS or not any(titles):
                continue
            titled += sum(map(bool, titles))
            tokens, starts = joined(stories)
            found = Words(tokens, starts)
            wanted = [set(stems(normals(re.split(r"[\s|-]", title or "")))) for title in titles]
            for token, row in zip(found.terms, found.features(), strict=True):
                if titles[story := found.story[token]]:
                    features.append(row)
                    forms.append([tokens.words[found.rows[token]]])
                    targets.append(found.table["stem"][token] in wanted[story])

    spellings = list(fitted["words"])
    encoder = OneHotEncoder(categories=[[s.lower() for s in spellings]], handle_unknown="ignore")
    inputs = sparse.hstack([np.array(features), 0.5 * encoder.fit_transform(forms)], format="csr")
    model = LogisticRegression(fit_intercept=False, solver="liblinear").fit(inputs, targets)
    shared, own = np.split(model.coef_[0], [len(features[0])])
    fitted["weights"] = shared.round(3).tolist()
    for spelling, weight in zip(spellings, 0.5 * own, strict=True):
        fitted["words"][spelling][-1] = round(10 * weight)


def save(fitted: dict) -> None:
    text = json.dumps(fitted, separators=(",", ":"))
    lexicon.LEXICON_PATH.write_bytes(gzip.compress(text.encode(), mtime=0))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    paths = (folder / name / "train.jsonl.gz" for name in CORPORA)
    corpora = [list(islice(programmes(path), TRANSCRIPTS_PER_CORPUS)) for path in paths]
    fitted = count_features(corpora)
    # The second step reads its features through the saved lexicon, as the product does.
    save(fitted)
    fit_salience(corpora, fitted)
    save(fitted)
    print(f"{lexicon.LEXICON_PATH}: {lexicon.LEXICON_PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
