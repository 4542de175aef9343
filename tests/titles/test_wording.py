"""Where a title begins and ends, and what its tense claims."""

import pytest

from storyseam.titles.edges import as_pair, stands_alone
from storyseam.titles.roles import Role, roles
from storyseam.titles.word import Word
from tests.titles.test_titles import title


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Speaking of wind turbines.", "Wind turbines"),
        ("Live pictures from the flooded valley.", "Flooded valley"),
        ("In the wake of a strong earthquake.", "Strong earthquake"),
        ("On behalf of the harbour pilots.", "Harbour pilots"),
    ],
)
def test_words_that_bring_a_subject_in_are_left_out(sentence, expected):
    assert title(sentence) == expected


@pytest.mark.parametrize(
    "question", ["What does your Wordle grid look like?", "What was the road trip like?"]
)
def test_a_question_keeps_its_last_words(question):
    assert title(question) == question


def test_a_title_does_not_stop_halfway_through_between():
    found = title(
        "How can we improve communication between the technical side "
        "and the business side of a firm?"
    )
    assert "between" not in found or " and " in found


@pytest.mark.parametrize(
    "headline", ["Women forced into marriages", "Three shots fired at party headquarters"]
)
def test_a_passive_does_not_become_active(headline):
    assert title(f"{headline}.") == headline
    assert title(f"{headline.upper()}.").capitalize() == headline


@pytest.mark.parametrize("onward", ["get to", "dive into", "move on to"])
def test_a_subject_that_is_put_off_is_not_the_title(onward):
    rest = "the quantum computing budget, tell us about your sailing trip."
    assert "quantum" in title(f"Here is {rest}").lower()
    assert title(f"Before we {onward} {rest}") == "Sailing trip"


def test_a_noun_is_not_taken_for_an_action():
    found = title("So we built features related to speed, features related to distance.")
    assert "features related to" in found.lower()


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("How is that different from the Lisbon tram project?", "Lisbon tram project"),
        ("What is the story of that Vermeer painting?", "Vermeer painting"),
    ],
)
def test_a_title_does_not_point_back_at_other_words(sentence, subject):
    assert title(sentence) == subject


def words(text):
    return [Word(each, roles(None).get(each, Role.CONTENT)) for each in text.split()]


def test_a_possessive_needs_what_is_possessed():
    assert not stands_alone(words("Ana Reyes's"))
    assert stands_alone(words("Ana Reyes's bakery"))
    assert stands_alone(words("cure for Parkinson's"))


def test_a_pair_is_two_subjects():
    assert as_pair(words("HTLCs"), words("HTLC")) == []
    assert [word.text for word in as_pair(words("HTLCs"), words("fees"))] == [
        "HTLCs",
        "and",
        "fees",
    ]
