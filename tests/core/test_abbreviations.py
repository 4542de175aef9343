import pytest

from storyseam.text.sentences import split_text


@pytest.mark.parametrize(
    "sentences",
    [
        ["She lives on Baker St.", "The flood came at night."],
        ["SHE LIVES ON BAKER ST.", "THE FLOOD CAME AT NIGHT."],
        ["she lives on baker st.", "the flood came at night."],
        ["It began on Elm Dr.", "A neighbour saw it."],
        ["The water rose 20 ft.", "In the morning it fell."],
        ["They wrote to the Attorney Gen.", "We await a reply."],
        ["They met in St. Louis with Dr. He and Gen. A. Smith."],
        ["It is at the corner of Baker St. and Main St. in town."],
        ["They climbed Mt. Hood with Prof. Theroux and Sen. Inouye."],
    ],
)
def test_a_title_that_is_also_a_noun_can_end_a_sentence(sentences):
    assert [sentence.text for sentence in split_text(" ".join(sentences))] == sentences
