"""What the examples stage makes up: framed bulletins, read scripts and text cut short."""

import numpy as np
import pytest

from storyseam.components.data import bulletins
from storyseam.components.data.passage import Passage, Side
from storyseam.components.data.read_scripts import read_script
from storyseam.serving.local.onnx_scorer import tokenizer
from storyseam.transcript import KINDS


def passage(sentences, starts=(0,)):
    labels = np.isin(np.arange(sentences), starts).astype(np.int32)
    ids, sizes = tokenizer().encode([f"Sentence number {n} is here." for n in range(sentences)])
    return Passage(ids, sizes, sizes, labels, 0 * labels, np.zeros((sentences, 2), np.float32))


@pytest.mark.parametrize("seed", range(5))
def test_a_framed_bulletin_opens_and_closes_around_its_stories(seed):
    story = passage(4).with_side({Side.KIND: 0})
    items = [bulletins.Item(story, f"Headline {n}") for n in range(6)]
    whole = Passage.join(
        bulletins.framed(items, seed % 2, tokenizer(), np.random.default_rng(seed))
    )
    kinds = [KINDS[int(kind)] for kind in whole.side[whole.labels > 0, Side.KIND]]
    assert [kind for kind in kinds if kind != "break"] == ["opening", *["story"] * 6, "closing"]
    assert whole.sizes.sum() == len(whole.ids)


def test_a_spoken_headline_moves_from_its_story_to_the_opening():
    story = passage(5).with_side({Side.KIND: 0})
    items = [bulletins.Item(story)] * 4
    _, *parts = bulletins.framed(items, 1, tokenizer(), np.random.default_rng(0))
    whole = Passage.join(parts)
    kinds = np.bincount(whole.side[:, Side.KIND].astype(int))
    assert kinds[KINDS.index("opening")] >= 2
    assert kinds[KINDS.index("opening")] + kinds[KINDS.index("story")] == 4 * 5


def test_an_excerpt_of_an_interview_is_one_story_of_a_bulletin():
    excerpts = list(bulletins.excerpts(passage(600, range(0, 600, 6)), np.random.default_rng(0)))
    assert max(len(item.passage) for item in excerpts) > 12
    for item in excerpts:
        assert np.flatnonzero(item.passage.labels).tolist() == [0]
        assert (item.passage.side[:, Side.NEWS] == 1).all()


def test_a_quotation_becomes_a_clip_in_its_own_voice():
    article = ["The bridge has closed.", '"We had no choice at all," the mayor said.', "It rains."]
    script = read_script([article], np.random.default_rng(0))
    assert [(line.speaker, line.text) for line in script] == [
        ("presenter", "The bridge has closed."),
        ("clip 0", "We had no choice at all."),
        ("presenter", "It rains."),
    ]


def test_text_cut_short_loses_only_the_end_of_its_last_sentence():
    whole = passage(3)
    cuts = [whole.cut_short(np.random.default_rng(seed)) for seed in range(30)]
    assert {cut.sizes[-1] for cut in cuts} == set(range(2, whole.sizes[-1] + 1))
    for cut in cuts:
        assert cut.ids.tolist() == [*whole.ids[: cut.sizes.sum() - 1], whole.ids[-1]]
