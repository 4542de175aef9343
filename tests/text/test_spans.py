import re
import sys
from itertools import chain

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from storyseam.text.spans import Spans, WordIndex

SPACES = "".join(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))
SENTENCES = st.lists(st.text(st.sampled_from(f"aaaBB,.-é日🙂\0\ud800{SPACES}")), max_size=5)


def found(index, words):
    spans = Spans(words)
    return index.find(spans.keys(spans.ends - spans.starts)).tolist()


@settings(derandomize=True, max_examples=300)
@given(SENTENCES, st.sampled_from(["", ",."]))
def test_spans_are_what_split_finds(sentences, marks):
    split = [re.sub("[,.]", r" \g<0> ", s).split() if marks else s.split() for s in sentences]
    spans = Spans(sentences, marks)
    assert spans.texts(np.arange(len(spans))) == [*chain.from_iterable(split)]
    assert spans.counts.tolist() == [*map(len, split)]


def test_an_index_finds_whole_words_in_any_case():
    words = ["flood", "Paris", "fifteen-letters", "sixteen-letters!", "café"]
    index = WordIndex(words)
    assert found(index, ["FLOOD", "paris", "fifteen-letters"]) == [0, 1, 2]
    others = ["floo", "floods", "flood\0", "fifteen-letterss", "sixteen-letters!?", "cafè"]
    assert found(index, others) == [-1] * len(others)
    assert found(WordIndex([]), ["flood"]) == [-1]


def test_an_index_misses_few_words_and_mistakes_none():
    random = np.random.default_rng(0)
    drawn = ("".join(random.choice([*"abcdefgh"], size)) for size in random.integers(1, 15, 30_000))
    words = list(dict.fromkeys(drawn))
    places = np.array(found(WordIndex(words[:15_000]), words))
    assert ((places == np.arange(len(words))) | (places == -1)).all()
    assert (places[:15_000] >= 0).mean() > 0.95
