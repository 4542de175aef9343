import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyseam.text.sentences import UNIT_WORDS, split_text


def split(text):
    return [sentence.text for sentence in split_text(text)]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    "marked",
    [
        "Good evening.|Is it raining?|It is!",
        "Mr. Okafor met Dr. J. K. Lund at 9 a.m. on Friday.|They paid $3.50 for No. 4.",
        "She left the U.S.|The U.S. Senate stayed.",
        'He said "Stop."|Nobody did.',
        "I was going to --|Well, you didn't.",
        "We tried and...|Yes, we know.",
        "The bridge -- built in 1910 -- fell, and we... waited.",
        "Both pre- and post-war homes on example.com sold.",
        "So do I.|Prices rose.",
    ],
)
def test_sentence_ends_in_any_case(marked, case):
    assert split(case(marked.replace("|", " "))) == case(marked).split("|")


@pytest.mark.parametrize("space", [" ", "  ", "\n", "\r\n"])
@pytest.mark.parametrize(
    "marked",
    [
        "We could move the shed|Yeah.|Or we could sell it.",
        "It rained all week, you know,|Mm-hmm.|So we stayed in.",
        "I put it under the|Okay, I see it.",
        "She said, Yeah, why not?",
        "And I was like Okay, fine.",
        "Most of the town voted Yes.",
        "They played the Yeah Yeah Yeahs all night.",
        "WE COULD, YEAH, MOVE THE SHED.",
        "we could, yeah, move the shed.",
    ],
)
def test_a_listener_who_breaks_in_starts_a_sentence(marked, space):
    spaced = marked.replace(" ", space)
    assert split(spaced.replace("|", space)) == spaced.split("|")


def test_text_that_is_dense_with_backchannels_is_joined():
    text = "a Mm, " * 20_000
    assert len(split_text(text)) < len(text) / 20


def test_a_backchannel_after_a_stop_does_not_make_talk_seem_dense():
    sentences = ["We walked, at night, down to the harbour.", "Yeah."] * 5000
    assert split(" ".join(sentences)) == sentences


def test_paragraphs_end_sentences_and_wrapped_lines_do_not():
    assert split("Floods\n \nThe river rose\nall night.") == [
        "Floods",
        "The river rose\nall night.",
    ]


def test_a_dialogue_dash_starts_a_sentence():
    assert split("- Coming\n- Not yet.") == ["- Coming", "- Not yet."]


def test_a_million_words_on_one_line_become_units():
    assert [s.word_count for s in split_text("word " * 1_000_000)] == [UNIT_WORDS] * 100_000


def test_units_end_with_lines():
    lines = [" ".join(["word"] * count) for count in (7, 12, 9, 13)]
    assert split("\n".join(lines)) == lines


def test_a_long_sentence_stays_whole_but_a_stretch_with_no_end_does_not():
    text = "Yes. No. " + "word " * 59 + "end. " + "word " * 100
    assert [s.word_count for s in split_text(text)] == [1, 1, 60] + [UNIT_WORDS] * 10


def test_chevrons_leave_the_text():
    found = split_text(">>> FLOODS. MORE.>>Reporter: WET >> YES. 3 > 2.")
    assert [(s.text, s.speaker, s.turn_mark, s.story_mark) for s in found] == [
        ("FLOODS.", None, True, True),
        ("MORE.", None, False, False),
        ("WET", "Reporter", True, False),
        ("YES.", None, True, False),
        ("3 > 2.", None, False, False),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana: Hi.\nBen: Hello.", ["Ana", "Ben"]),
        ("ana: hi\nben: hello", ["ana", "ben"]),
        ("**Ana:** Hi.\n\n**Dr. Ben Li**: Hello.", ["Ana", "Dr. Ben Li"]),
        ("Ruiz, Ana: Hi.\nLi, Ben: Hello.", ["Ruiz, Ana", "Li, Ben"]),
        ("Rain fell.\nMAN 2 (shouting):\nHi.", [None, "MAN 2"]),
        ("ANA RUIZ, HOST: Hi.\nBEN: Hello.\nRUIZ: Hi.", ["ANA RUIZ", "BEN", "ANA RUIZ"]),
    ],
)
def test_labels_name_speakers_and_leave_the_text(text, names):
    found = split_text(text)
    assert [sentence.speaker for sentence in found] == names
    assert not any(":" in sentence.text for sentence in found)


@pytest.mark.parametrize(
    "text",
    [
        "Note: it rained.\nNote: it stopped.",
        "Title: Floods\nDate: Monday",
        "It rained.\nParis: a city under water.\nIt stopped.",
        "He had one thing in\nmind: rain.\nShe had more in\nmind: snow.\nIt fell.",
        ">> HERE'S THE THING: IT RAINED.",
    ],
)
def test_other_colons_are_not_labels(text):
    found = split_text(text)
    assert {sentence.speaker for sentence in found} == {None}
    assert " ".join(s.text for s in found).split() == text.removeprefix(">>").split()


PIECES = [
    "rain",
    "Mr.",
    "U.S.",
    "The",
    ".",
    "?",
    "...",
    "--",
    "—",
    '"',
    "é",
    "Yeah,",
    " ",
    " ",
    "\n",
    "\r\n",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.just("word " * 30), max_size=40).map("".join))
def test_offsets_slice_the_source_and_only_space_lies_between(text):
    position = 0
    for sentence in split_text(text):
        start, end = sentence.offsets
        assert position <= start < end
        assert not text[position:start].strip()
        assert text[start:end] == sentence.text == sentence.text.strip()
        position = end
    assert not text[position:].strip()
