"""Where a title begins and ends, and what its tense claims."""

import pytest

from storyseam.titles.edges import as_pair, stands_alone, without_cut_off_participle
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


@pytest.mark.parametrize(("one", "other"), [("Russian troops", "Russia"), ("data", "datasets")])
def test_a_word_is_not_paired_with_one_made_from_it(one, other):
    assert as_pair(words(one), words(other)) == as_pair(words(other), words(one)) == []
    assert as_pair(words("AI"), words("airlines"))


def test_a_possessive_is_not_the_plural_that_between_needs():
    assert not stands_alone(words("difference between Ana's bakery"))
    assert stands_alone(words("difference between bakeries"))


def test_a_clause_that_is_opened_needs_its_verb():
    assert not stands_alone(words("housing market while inflation"))
    assert not stands_alone(words("solving that with software"))
    assert stands_alone(words("signs that prices are falling"))


def test_a_clause_does_not_end_on_a_participle_that_lost_its_phrase():
    clause = [Word("court", is_noun=True), Word("drops", is_finite=True)]
    clause += [Word("lawsuit", is_noun=True), Word("filed", is_participle=True)]
    assert without_cut_off_participle(clause, words("by Texas")) == clause[:-1]
    assert without_cut_off_participle(clause, []) == clause
    passive = [clause[2], Word("was", Role.AUXILIARY, is_finite=True), clause[3]]
    assert without_cut_off_participle(passive, words("by Texas")) == passive
