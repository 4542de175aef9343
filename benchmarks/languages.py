"""The figures for other languages in docs/models.md: F1 with no flag, and speed beside ``fast``."""

import argparse
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import storyseam
from storyseam import Transcript
from storyseam.errors import LanguageWarning
from storyseam.evaluation.conditions import prepare
from storyseam.evaluation.tallies import StoryTally
from storyseam.words import count_words, join_sentences

PROGRAMMES = ["tagesschau_de", "rfi_facile_fr", "selkouutiset_fi", "xinwenlianbo_zh", "fredsum_fr"]
LOOSE = ["prensa_es", "orangesum_fr", "gnad_de", "wikinews_de"]
ENGLISH = ["bbc_global_news", "cnn10"]
STORIES_IN_A_PSEUDO_PROGRAMME = 10


def read(data: Path, corpus: str, split: str) -> list[Transcript]:
    """With the stated language removed, so that it has to be found."""
    transcripts = storyseam.read_all(data / "stories" / corpus / f"{split}.jsonl.gz")
    transcripts = [replace(transcript, language=None) for transcript in transcripts]
    return list(pseudo_programmes(transcripts)) if corpus in LOOSE else transcripts


def pseudo_programmes(stories: list[Transcript]) -> Iterator[Transcript]:
    for first in range(0, len(stories), STORIES_IN_A_PSEUDO_PROGRAMME):
        group = enumerate(stories[first : first + STORIES_IN_A_PSEUDO_PROGRAMME])
        sentences = (replace(s, story=n) for n, story in group for s in story.sentences)
        yield Transcript(str(first), tuple(sentences))


def scores(segmenter: storyseam.Segmenter, transcripts: list[Transcript], text: str) -> dict:
    tally = StoryTally()
    for transcript in transcripts:
        reference, hidden = prepare(transcript, text)
        tally.add(reference, segmenter.segment(hidden, turns=False))
    return tally.scores()


def words_a_second(model: str, transcripts: list[Transcript]) -> float:
    """From running text to titled stories, in processor time, after one other transcript."""
    segmenter = storyseam.load(model)
    first, *texts = (join_sentences(s.text for s in each.sentences) for each in transcripts)
    segmenter.segment(first, turns=False)
    began = time.process_time()
    for text in texts:
        segmenter.segment(text, turns=False)
    return sum(map(count_words, texts)) / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds stories/NAME/test.jsonl.gz")
    parser.add_argument("--split", default="test")
    parser.add_argument("--corpora", nargs="*", default=[*PROGRAMMES, *LOOSE, *ENGLISH])
    parser.add_argument("--texts", nargs="*", default=["running", "bare"])
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", LanguageWarning)
    if options.speed:
        fast = words_a_second("fast", read(options.data, "bbc_global_news", "train"))
        print(f"fast, bbc_global_news: {fast:,.0f} words a second")
        for corpus in ("bbc_global_news", "prensa_es", "selkouutiset_fi", "xinwenlianbo_zh"):
            speed = words_a_second("multilingual", read(options.data, corpus, "train"))
            print(f"multilingual, {corpus}: {speed:,.0f}, {speed / fast:.2f} of that")
        return
    keys = ("even_f1", "f1", "f1_low", "f1_high", "exact_f1", "count_ratio")
    print("corpus", *keys, *options.texts)
    for corpus in options.corpora:
        segmenter = storyseam.load("multilingual" if corpus in ENGLISH else "fast")
        transcripts = read(options.data, corpus, options.split)
        given = scores(segmenter, transcripts, "given")
        others = [scores(segmenter, transcripts, text)["f1"] for text in options.texts]
        figures = [*(given[key] for key in keys), *others]
        print(corpus, *(f"{figure:.3f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
