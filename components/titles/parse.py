"""Have spaCy parse a sample of sentences, for the titler's grammar to learn from."""

import gzip
import heapq
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from storyseam import storage
from storyseam.components.artifacts import Artifact, Corpus
from storyseam.errors import ModelError

#: Titles come from a story's first sentences, so those are drawn more often.
_LEAD_SENTENCES, _LEAD_WEIGHT = 4, 15
_SENTENCE_WORDS = range(6, 60)


class Parses(Artifact):
    """Sentences, each with its dependency tree."""

    def sentences(self) -> Iterator[tuple[str, list[list[Any]]]]:
        """The text, and each node's offset, text, tag, relation, head and kind of name."""
        return storage.read_json_lines(self / "parses.jsonl.gz")


def parse_sentences(output: Parses, corpus: Corpus, parser: str, count: int, seed: int) -> None:
    pipeline = load_parser(parser)
    lines = []
    for parsed in pipeline.pipe(_sample(corpus, count, seed), batch_size=128, disable="lemmatizer"):
        nodes = [[t.idx, t.text, t.tag_, t.dep_, t.head.i, t.ent_type_] for t in parsed]
        lines.append(json.dumps([parsed.text, nodes]) + "\n")
    storage.write_bytes(output / "parses.jsonl.gz", gzip.compress("".join(lines).encode(), 1))


def load_parser(name: str) -> Any:
    try:
        import spacy

        return spacy.load(name)
    except (ImportError, OSError):
        raise ModelError(
            f"grammar.parser: a new grammar needs spaCy and its model {name}. Install both, or "
            "leave out grammar.train."
        ) from None


def _sample(corpus: Corpus, count: int, seed: int) -> list[str]:
    """Only prose, in both cases and with its stops: the parser is poor at any other text."""
    drawn: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for record in storage.read_json_lines(corpus.shards("train")):
        draws, heap = random.Random(f"{seed} {record['id']}"), drawn[record["corpus"]]
        for _, story in groupby(record["sentences"], lambda sentence: sentence.get("story")):
            for number, text in enumerate(" ".join(each["text"].split()) for each in story):
                prose = text[:1].isupper() and not (text.isupper() or text[-1].isalnum())
                if prose and text.count(" ") + 1 in _SENTENCE_WORDS:
                    key = -draws.expovariate(_LEAD_WEIGHT if number < _LEAD_SENTENCES else 1)
                    (heapq.heappush if len(heap) < count else heapq.heappushpop)(heap, (key, text))
    texts = sorted({text for heap in drawn.values() for _, text in heap})
    random.Random(seed).shuffle(texts)
    return texts
