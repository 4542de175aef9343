import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.titles import joined, programmes, rouge_1
from storyseam.titles import lexicon, own_words
from tests.shared_data import REPOSITORY, SHARED, needs_shared

FLOOD = [
    "Thank you, Marian.",
    "Now, a flood has closed the airport in New York, our correspondent says.",
    "The flood reached the runway at dawn, and the airport's pumps failed.",
]
TITLE = "Flood has closed the airport in New York"


def describe(stories):
    return own_words.describe(*joined(stories))


def title(*sentences):
    [(text, _)] = describe([sentences])
    return text


def plain(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def test_where_unpunctuated_text_was_cut_does_not_matter():
    words = plain(FLOOD[1]).split()
    for size in range(1, len(words) + 1):
        units = [" ".join(words[first : first + size]) for first in range(0, len(words), size)]
        assert title(*units) == "Flood has closed the airport"


@pytest.mark.parametrize(
    "sentences",
    [FLOOD, [text.upper() for text in FLOOD], [text.lower() for text in FLOOD]],
    ids=["prose", "capitals", "lower case"],
)
def test_a_story_gets_one_title_in_any_case(sentences):
    [(text, keywords)] = describe([sentences])
    assert text == TITLE
    assert set(keywords[:2]) == {"flood", "airport"}


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["Weather."], "Weather"),
        (["THANK YOU."], "Thank you."),
        (["[music]"], "[music]"),
        (["[crowd cheering] Rovers win the cup."], "Rovers win the cup"),
        (["iPhone sales fall."], "iPhone sales fall"),
        (["NATO'S 3RD SUMMIT OPENS IN PARIS."], "NATO's 3rd summit opens in Paris"),
        (
            ['Farmers\' union calls the tax "a disaster".'],
            "Farmers' union calls the tax a disaster",
        ),
        (["x" * 500], "X" + "x" * 59),
        ([" "], "Untitled"),
        (["[A whistle.", "Crowd cheering.] Rovers win the cup."], "Rovers win the cup"),
    ],
)
def test_short_and_odd_stories(sentences, expected):
    assert title(*sentences) == expected


@pytest.mark.parametrize(
    ("sentence", "false_claim"),
    [
        ("A coroner will decide whether the coins are treasure.", "Coins are treasure"),
        ("No passengers were injured in the crash.", "Passengers were"),
        ("The maternity unit at Skelby Hospital is to close.", "Skelby Hospital is"),
    ],
)
def test_a_title_does_not_claim_what_the_story_did_not(sentence, false_claim):
    assert not title(sentence).startswith(false_claim)


TOKENS = st.sampled_from([*" ".join(FLOOD).split(), "|", "--", "[", "]", "&", "U.S.", "$", "'s"])
SENTENCES = st.lists(TOKENS | st.text(max_size=70), max_size=15).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=4), min_size=1, max_size=4))
def test_any_text_gets_a_short_title_on_one_line(stories):
    for _, (text, keywords) in zip(stories, describe(stories), strict=True):
        assert 0 < len(text) <= 60
        assert text.split() == text.split(" ")
        assert len(set(keywords)) == len(keywords) <= 5


@pytest.mark.parametrize("condition", ["given", "bare"])
def test_titles_and_keywords_are_their_own_storys_words(condition):
    for stories, _ in programmes(REPOSITORY / "examples/corpus/test.jsonl", condition):
        for sentences, (text, keywords) in zip(stories, describe(stories), strict=True):
            words = f" {plain(' '.join(sentences))} "
            assert keywords
            assert all(f" {plain(part)} " in words for part in (text, *keywords))


@needs_shared
def test_titles_beat_the_first_sentence_on_real_broadcasts():
    gains = [
        rouge_1(text, reference) - rouge_1(sentences[0], reference)
        for stories, references in programmes(
            SHARED / "data/stories/bbc_global_news/validation.jsonl.gz"
        )
        for sentences, reference, (text, _) in zip(
            stories, references, describe(stories), strict=True
        )
        if reference
    ]
    assert sum(gains) / len(gains) > 0.05


def test_the_lexicon_is_small_and_of_this_version():
    assert lexicon.LEXICON_PATH.stat().st_size < 200_000
    assert lexicon.load()["format_version"] == lexicon.LEXICON_FORMAT_VERSION
