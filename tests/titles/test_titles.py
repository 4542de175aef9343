"""The bundled titler."""

import re
import tracemalloc
from itertools import accumulate, chain
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import storyseam
from storyseam import storage
from storyseam.components.titles.titled_stories import programmes
from storyseam.evaluation.rouge import rouge_1
from storyseam.formats.corpus import to_record
from storyseam.text.languages import stop_words
from storyseam.text.spans import Spans
from storyseam.titles import Describer, own_words, weights
from storyseam.titles.own_words import MAX_CHARACTERS
from storyseam.titles.protocol import MAX_SUMMARY_CHARACTERS
from storyseam.titles.roles import Role, roles
from storyseam.titles.spellings import FACTS, Spellings
from storyseam.words import count_words
from tests.shared_data import REPOSITORY, SHARED, needs_shared

FLOOD = [
    "It's six o'clock.",
    "Now, a flood has closed the airport in New York, our correspondent says.",
    "The flood reached the runway at dawn, and the airport's pumps failed.",
]
CAREER = [
    "Yeah, cool.",
    "So, um, can you tell us a little bit about how you, uh, moved from academia to to industry?",
    "Sure.",
    "I was in academia for years, you know, and industry felt like another planet.",
    "Moving was hard, since academia rewards papers and industry rewards products.",
]


def describe(*stories, **more):
    starts = [*accumulate(map(len, stories[:-1]))]
    return Describer().describe([*chain(*stories)], starts, **more)


def title(*sentences, language=None):
    return describe(sentences, language=language)[0].title


def corpus(path, most=60):
    records = (to_record(each) | {"corpus": ""} for each in storyseam.read_all(path))
    for programme in programmes(records, most, seed=0):
        described = describe(*programme.stories, language=programme.language)
        yield list(zip(described, programme.titles, programme.stories, strict=True))


@pytest.mark.parametrize("write", [str, str.upper, str.lower])
def test_news_gets_one_headline_in_any_case(write):
    [(text, keywords, summary)] = describe([*map(write, FLOOD)])
    assert text.startswith("Flood closes airport")
    assert set(keywords[:2]) == {"flood", "airport"}
    assert summary in map(write, [*FLOOD[1:], " ".join(FLOOD[1:])])


def test_conversation_gets_its_subject_without_filler():
    assert title(*CAREER) == "Moving from academia to industry"


def test_where_unpunctuated_text_was_cut_does_not_matter():
    words = re.findall(r"\w+", FLOOD[1].lower())
    cuts = ([" ".join(words[at : at + size]) for at in range(0, 13, size)] for size in range(1, 14))
    assert {title(*units) for units in cuts} == {"Flood closes airport in New York"}


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["Weather."], "Weather"),
        (["THANK YOU."], "Thank you"),
        (["[music]"], "Untitled"),
        ([" "], "Untitled"),
        (["x" * 500], "X" + "x" * 39),
        (["[crowd cheering] Rovers have won the cup."], "Rovers win cup"),
        (["[A whistle.", "Crowd cheering.] Rovers have won the cup."], "Rovers win cup"),
        (["iPhone sales have fallen."], "iPhone sales fall"),
        (["NATO'S 3RD SUMMIT HAS OPENED IN PARIS."], "NATO's 3rd summit opens in Paris"),
        (["A bookkeeper has been jailed for theft."], "Bookkeeper jailed for theft"),
        (["The mayor opened a bridge over the river."], "Mayor opens bridge over river"),
        (["Farmers blocked the valley road."], "Farmers block valley road"),
        (["The navy says it's sunk three boats."], "Navy says it's sunk three boats"),
        (["Lumen is a free tool for astronomers."], "Lumen is a free tool for astronomers"),
        (["The bank has lost a million pounds."], "Bank loses a million pounds"),
        (["Ministers are meeting union leaders."], "Ministers meet union leaders"),
        (["A farmer is being sued for damages."], "Farmer sued for damages"),
        (["Three climbers are missing on Everest."], "Three climbers are missing on Everest"),
        (
            ["Lumen is a free (and fast) tool for astronomers."],
            "Lumen is a free tool for astronomers",
        ),
        (
            ["The veteran Spanish film director Maria Lopez has been accused of fraud and theft."],
            "Maria Lopez accused of fraud and theft",
        ),
    ],
)
def test_short_and_odd_stories(sentences, expected):
    assert title(*sentences) == expected


@pytest.mark.parametrize(
    ("sentence", "false_claim"),
    [
        ("A coroner will decide whether the coins are treasure.", "Coins are treasure"),
        ("No passengers were injured in the crash.", "Passengers"),
        ("The maternity unit at Skelby Hospital is to close.", "Skelby Hospital"),
        ("The mayor denies that the council has wasted money.", "Council"),
    ],
)
def test_a_title_does_not_claim_what_the_story_did_not(sentence, false_claim):
    assert not title(sentence).startswith(false_claim)


def test_a_presenters_name_is_no_title():
    assert "Oake" not in title("I'm Marian Oake.", "Here is the weather forecast.")


def test_no_two_stories_share_a_title():
    described = describe(*[FLOOD] * 20, *[["Thank you."]] * 3, ["Hi."], ["Hi."], kept=(), kinds=())
    assert len({each.title.lower() for each in described}) == 25
    best = title(*FLOOD)
    assert describe(FLOOD, taken=[best.upper()])[0].title != best
    assert describe(FLOOD, FLOOD, kept=[None, best])[0].title != best


def test_other_kinds_are_titled_by_their_kind():
    kinds = ["opening", "break", "story", "break", "closing"]
    others = [["Stay with us for the headlines."]] * 2
    titles = [each.title for each in describe(*others, FLOOD, *others, kinds=kinds)]
    assert titles[:2] + titles[3:] == ["Introduction", "Break", "Break", "Closing"]
    assert titles[2].startswith("Flood")


def test_reading_ahead_changes_no_result():
    sentences, describer = FLOOD + CAREER, Describer()
    prepared = describer.prepare(sentences)
    assert prepared is not None
    assert describer.describe(sentences, [3], prepared=prepared) == describe(FLOOD, CAREER)


def test_a_listed_word_has_the_facts_that_it_would_have_alone():
    lexicon = weights.load().lexicon
    words = lexicon.spellings[:600] + lexicon.spellings[600::40] + ["Mr", "prof", "x", "McCain"]
    cased = [case(word) for word in words for case in (str, str.upper, str.title, str.swapcase)]
    written = [word + mark for word in cased for mark in ("", ",", ".", "?", "!", '."')]
    spellings = Spellings(lexicon, None)
    alone = np.frombuffer(b"".join(map(Spellings(lexicon, None).__getitem__, written)), FACTS)
    assert spellings.facts(Spans(written)).tolist() == alone.tolist()
    assert len(spellings) < 0.5 * len(set(written))


def test_keywords_may_be_phrases():
    story = [
        "So, basically, machine learning is sort of hard.",
        "Um, we use machine learning to detect fraud in New York.",
    ]
    assert set(describe(story)[0].keywords) == {"machine learning", "fraud", "new york"}


@pytest.mark.parametrize(
    ("language", "story", "expected", "keyword"),
    [
        (
            "de",
            ["Das Hochwasser hat den Flughafen lahmgelegt.", "Der Flughafen bleibt geschlossen."],
            "Hochwasser hat den Flughafen lahmgelegt",
            "flughafen",
        ),
        (
            "fr",
            [
                "Une inondation paralyse l'aéroport de Nice.",
                "L'aéroport est fermé.",
            ],
            "Inondation paralyse l'aéroport de Nice",
            "aéroport",
        ),
        (
            "es",
            ["Una inundación cierra el aeropuerto de Lima.", "El aeropuerto no abrirá hoy."],
            "Inundación cierra el aeropuerto de Lima",
            "aeropuerto",
        ),
        ("zh", ["洪水导致机场关闭。", "机场的跑道被洪水淹没。"], "洪水导致机场关闭", "洪水"),
    ],
)
def test_other_languages(language, story, expected, keyword):
    [(text, keywords, summary)] = describe(story, language=language)
    assert text == expected
    assert keyword in keywords
    assert not stop_words(language) & {word for each in keywords for word in each.split()}
    assert summary.startswith(story[0])


TOKENS = st.sampled_from(
    [*" ".join(FLOOD + CAREER).split(), *["|", "--", "[", "]", "(", "&", "U.S.", "$", "'s", "机场"]]
)
SENTENCES = st.lists(TOKENS | st.text(st.characters(), max_size=50), max_size=15).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(st.lists(SENTENCES, min_size=1, max_size=4), min_size=1, max_size=4),
    st.sampled_from([None, "de", "zh", "xx"]),
)
def test_any_text_gets_a_short_title_on_one_line(stories, language):
    described = describe(*stories, language=language)
    assert len({each.title for each in described}) == len(stories)
    for text, keywords, summary in described:
        assert 0 < len(text) <= MAX_CHARACTERS + len(" (2)")
        assert text.isprintable() and text.split() == text.split(" ")
        assert len(set(keywords)) == len(keywords) <= 5
        assert len(summary) <= MAX_SUMMARY_CHARACTERS


CORPORA = [
    REPOSITORY / "examples/corpus/test.jsonl",
    *(
        pytest.param(SHARED / f"data/stories/{name}/validation.jsonl.gz", marks=needs_shared)
        for name in ("tv_captions", "js_party")
    ),
]


@pytest.mark.parametrize("path", CORPORA)
def test_titles_are_whole_and_summaries_are_as_spoken(path):
    listed = roles(None)
    for (text, keywords, summary), real, sentences in chain(*corpus(path)):
        if real:
            words = text.rstrip("?").split()
            assert 2 <= count_words(text) <= 10
            assert listed.get(words[-1], Role.CONTENT) <= Role.VAGUE
            assert not re.search(r"[()\[\]\"]|\b(um|uh|you know|(\w+) \2)\b", text, re.I)
            assert keywords and not {"the", "of", "like", "yeah"} & set(" ".join(keywords).split())
            first = next(each for each in sentences if summary.startswith(each))
            assert summary.removeprefix(first).strip() in " ".join(sentences)


@needs_shared
@pytest.mark.parametrize(("name", "floor"), [("bbc_global_news", 0.24), ("datatalks", 0.22)])
def test_titles_share_their_words_with_real_ones(name, floor):
    rows = chain(*corpus(SHARED / f"data/stories/{name}/validation.jsonl.gz", 200))
    assert mean(rouge_1(own.title, real) for own, real, _ in rows if real) > floor


@pytest.mark.parametrize("story_sentences", [20, 100_000])
def test_memory_is_flat_in_the_length(story_sentences, monkeypatch):
    monkeypatch.setattr(own_words, "GROUP_CHARACTERS", 20_000)

    def peak(count):
        sentences = (FLOOD + CAREER) * count
        tracemalloc.start()
        Describer().describe(sentences, range(story_sentences, len(sentences), story_sentences))
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(300) < 1.3 * peak(60)


def test_the_titler_is_under_three_megabytes():
    assert sum(path.stat().st_size for path in Path(weights.BUNDLED).iterdir()) < 3e6


@pytest.mark.parametrize(
    ("version", "message"), [(None, "no part of a titler"), (2, "newer storyseam")]
)
def test_a_folder_that_is_no_titler_is_named(tmp_path, version, message):
    with pytest.raises(storyseam.ModelError, match="task: titles"):
        storyseam.load(titler=tmp_path)
    for name in weights.FILES:
        storage.write_arrays(str(tmp_path / name), {"format_version": version} if version else {})
    with pytest.raises(storyseam.ModelError, match=message):
        storyseam.load(titler=tmp_path)
