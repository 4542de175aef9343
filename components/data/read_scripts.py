"""Make written articles into read scripts, for the speaker model.

Transcribed talk has few voices that hand over with no cue. In a bulletin, a presenter reads the
lead, perhaps hands to a reporter, and each quotation is a clip in its speaker's own voice.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import apache_beam as beam
import numpy as np

from storyseam.components.artifacts import Corpus
from storyseam.components.data.beam import ReadRecords, random_for, stable_hash
from storyseam.components.data.shuffling import Shuffled, in_bucket
from storyseam.formats.corpus import to_record
from storyseam.transcript import Sentence, Transcript

_PRESENTER, _REPORTER, _CLIP = "presenter", "reporter", "clip"
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+ [A-Z][a-z]+(?= sa(?:id|ys))")
_HAND_OVERS = (
    "{} reports.",
    "{} has more.",
    "{} has the details.",
    "{} has this report.",
    "{} has been finding out more.",
    "Our correspondent {} is there.",
    "Our reporter {} has been following the story.",
    "Here's our correspondent, {}.",
    "More from {}.",
    "This report from {}.",
    "With the latest, here's {}.",
    "{} explains.",
)
_SIGN_OFFS = ("{} reporting.", "{}.", "That report by {}.", "{} there.")
_SHORTEST_CLIP_WORDS = 4
_ARTICLES_IN_A_SCRIPT = 10


@beam.ptransform_fn
def ReadScripts(root: Any, articles: Corpus, seed: int) -> Any:
    """Corpus records with speakers, which hold each article once."""
    words = sum(counts["words"] for counts in articles.statistics()["train"].values())

    def drawn(record: dict[str, Any]) -> Any:
        texts = [sentence["text"] for sentence in record["sentences"]]
        return in_bucket(None, words, stable_hash(seed, texts), texts)

    def scripts(name: str, bucket: list[list[str]]) -> Iterator[dict[str, Any]]:
        random = random_for(seed, name)
        for first in range(0, len(bucket), _ARTICLES_IN_A_SCRIPT):
            if script := read_script(bucket[first : first + _ARTICLES_IN_A_SCRIPT], random):
                transcript = Transcript(f"{name} {first}", tuple(script))
                yield {"corpus": "read_scripts"} | to_record(transcript)

    read = root | ReadRecords(articles.shards("train"))
    return read | beam.Map(drawn) | Shuffled() | beam.FlatMapTuple(scripts)


def read_script(articles: Sequence[Sequence[str]], random: np.random.Generator) -> list[Sentence]:
    """One bulletin, with speakers, from the sentences of several articles."""
    names = _NAME.findall(" ".join(sentence for article in articles for sentence in article))
    script = []
    for number, article in enumerate(articles):
        lines = list(_lines(article[: int(random.integers(4, 18))]))
        lead = int(random.integers(1, 4))
        clips = [index for index, (quoted, _) in enumerate(lines) if quoted]
        reported = names and min(clips, default=len(lines) - 1) > lead and random.random() < 0.5
        name = random.choice(names) if reported else None
        for index, (quoted, text) in enumerate(lines):
            if name and index == lead:
                script.append(Sentence(random.choice(_HAND_OVERS).format(name), speaker=_PRESENTER))
            voice = _CLIP if quoted else _REPORTER if name and index >= lead else None
            script.append(Sentence(text, speaker=f"{voice} {number}" if voice else _PRESENTER))
        if name and random.random() < 0.4:
            script.append(Sentence(random.choice(_SIGN_OFFS).format(name), speaker=_PRESENTER))
    return script


def _lines(article: Sequence[str]) -> Iterator[tuple[bool, str]]:
    """Whether each sentence is a quotation, and its words without marks or "she said"."""
    inside = False
    for sentence in article:
        # A quotation of several paragraphs opens again at each, and closes only at the last.
        inside = inside and not sentence.startswith('"')
        parts = sentence.split('"')
        quoted = " ".join(part.strip() for part in parts[not inside :: 2])
        whole = inside or not parts[0] or parts[0].endswith((": ", "said, "))
        inside ^= len(parts) % 2 == 0
        if whole and (len(parts) == 1 or len(quoted.split()) >= _SHORTEST_CLIP_WORDS):
            yield True, re.sub(r",$|(?<=\w)$", ".", quoted)
        elif not whole:
            yield False, "".join(parts)
