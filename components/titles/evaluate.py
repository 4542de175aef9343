"""Title the held-out stories, and score the titles against their own."""

from collections import defaultdict
from statistics import mean

from storyseam import storage
from storyseam.components.artifacts import HELD_OUT, Corpus, Evaluation
from storyseam.components.titles.titled_stories import programmes
from storyseam.evaluation.rouge import rouge_1
from storyseam.titles import Describer

#: Of each corpus and split.
_STORIES = 500


def evaluate_titles(output: Evaluation, corpus: Corpus, location: str, contents: str) -> None:
    """``titles.json`` has each title beside the real one, to be read."""
    describer, scores, titles = Describer(None, location, contents), {}, {}
    for split in HELD_OUT:
        pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for programme in programmes(storage.read_json_lines(corpus.shards(split)), _STORIES, 0):
            described = describer.describe(*programme.joined(), language=programme.language)
            both = zip(described, programme.titles, strict=True)
            pairs[programme.corpus] += [(own.title, real) for own, real in both if real]
        titles[split] = pairs
        scores[split] = {
            name: {"rouge_1": mean(rouge_1(*pair) for pair in pairs[name])} for name in pairs
        }
    storage.write_json(output / "titles.json", titles)
    storage.write_json(output / "scores.json", scores)
