from itertools import groupby

from storyseam import formats
from tests.shared_data import REPOSITORY

EXAMPLES = REPOSITORY / "examples"


def test_the_corpus_is_fully_labelled_and_its_splits_share_no_story():
    paths = [EXAMPLES / f"corpus/{split}.jsonl" for split in ("train", "validation", "test")]
    splits = [formats.read_labelled(path) for path in paths]
    assert [len(split) for split in splits] == [6, 2, 2]
    stories = []
    for programme in (programme for split in splits for programme in split):
        runs = groupby(programme.sentences, lambda sentence: sentence.story)
        stories += [tuple(sentence.text for sentence in run) for _, run in runs]
        assert len(programme.titles) == len(programme.story_starts()) + 1
        assert all(s.speaker and s.start < s.end for s in programme.sentences)
    assert len(set(stories)) == len(stories)


def test_the_programme_reads_alike_as_captions_and_as_prose():
    [captions], [prose] = (formats.read_all(EXAMPLES / f"programme.{x}") for x in ("vtt", "txt"))
    assert [s.text.split() for s in captions.sentences] == [s.text.split() for s in prose.sentences]
    assert captions.turn_starts() == prose.turn_starts() == []
