import csv
import io
import json
import unicodedata

import pytest
from markdown_it import MarkdownIt

from storyseam.transcript import Sentence
from storyseam.writers import FORMATS, configured, format_of
from tests.writers.results import (
    AWKWARD,
    awkward,
    bulletin,
    chinese,
    programme,
    result_of,
    sentences,
)


def render(name, result, **options):
    return FORMATS[name].header + configured(name, **options).render(result)


def csv_rows(result, **options):
    return list(csv.DictReader(io.StringIO(render("csv", result, **options), newline="")))


def test_table():
    assert render("text", bulletin()).splitlines() == [
        "show: 3 stories, 3 speaker turns",
        "",
        "#  Start  Length  Words  Turns  Confidence   Kind  Title",
        "1   0:00    0:29     12      2           -  story  Floods",
        "2   0:30    0:29     12      1         80%  story  Budget",
        "3   1:00    0:29     12      2         80%  story  Football",
    ]


def test_table_without_times_or_turns():
    assert render("text", result_of(sentences(2, None), {0: "Floods"})).splitlines() == [
        "show: 1 story",
        "",
        "#  Sentences  Words  Confidence   Kind  Title",
        "1        1-2      8           -  story  Floods",
    ]


def test_json_is_one_line_that_keeps_text_exactly():
    result = result_of([Sentence("a\x1b\u2028\nb")], {0: "é"})
    (line,) = render("json", result).splitlines()
    assert json.loads(line) == result.to_dict()


def test_csv():
    assert csv_rows(bulletin())[1] == {
        "id": "show",
        "story": "2",
        "first_sentence": "3",
        "last_sentence": "5",
        "start": "30.0",
        "end": "59.0",
        "confidence": "0.8",
        "title": "Budget",
        "keywords": "flood, road",
        "kind": "story",
        "summary": "",
    }
    assert csv_rows(bulletin(seconds=None))[1]["start"] == ""
    assert [row["title"] for row in csv_rows(awkward())[:5]] == AWKWARD[:5]


@pytest.mark.parametrize("text", ["=1+1", "+1", "- Hello", "@a", "\t=1", "\r\n=1", "\uff1d1"])
def test_no_csv_cell_is_a_formula(text):
    (row,) = csv_rows(result_of(sentences(1), {0: text}, id=text))
    assert row["id"] == row["title"] == "'" + text.strip()


def test_csv_quotes_a_semicolon():
    assert '"a;=1"' in render("csv", result_of(sentences(1), {0: "a;=1"}))


def test_markdown_names_only_the_speakers_that_the_input_names():
    result = result_of(sentences(5), {0: "Floods", 3: "Budget"}, {0: None, 1: None, 2: "Ann"})
    assert render("markdown", result).split("\n\n") == [
        "# show",
        "## 0:00 Floods",
        "This is sentence 0.",
        "» This is sentence 1.",
        "**Ann:** This is sentence 2.",
        "## 0:30 Budget",
        "**Ann:** This is sentence 3. This is sentence 4.\n",
    ]


def test_kinds_and_summaries_are_shown():
    kinds = ["opening", "story", "break", "story", "closing"]
    assert [row.split()[-2] for row in render("text", programme()).splitlines()[3:]] == kinds
    rows = csv_rows(programme())
    assert [row["kind"] for row in rows] == kinds
    assert rows[3]["summary"] == "'=Taxes rise."
    blocks = render("markdown", programme()).split("\n\n")
    assert [block for block in blocks if block.startswith(("##", ">"))][:4] == [
        "## 0:00 Headlines *(opening)*",
        "## 0:30 Floods",
        r"> The \*road\* is shut.",
        "## 1:00 Adverts *(break)*",
    ]


def test_only_stories_leaves_the_rest_out_and_keeps_their_numbers():
    assert render("text", programme(), only_stories=True).splitlines()[3:] == [
        "2   0:30    0:29     12      1         80%  story  Floods",
        "4   1:30    0:29     12      1         80%  story  Budget",
    ]
    assert [row["story"] for row in csv_rows(programme(), only_stories=True)] == ["2", "4"]
    assert render("markdown", programme(), only_stories=True).count("This is sentence") == 6
    with pytest.warns(UserWarning, match="cover every sentence"):
        assert render("json", programme(), only_stories=True) == render("json", programme())


def test_markdown_breaks_up_a_long_story():
    blocks = render("markdown", result_of(sentences(70), {0: "Floods"})).split("\n\n")
    assert [len(block.split()) for block in blocks[2:]] == [124, 124, 32]


def test_text_without_spaces_is_counted_in_words_and_gains_no_spaces():
    assert [row.split()[3] for row in render("text", chinese()).splitlines()[3:]] == ["11", "8"]
    assert "两米。山谷" in render("markdown", chinese())


@pytest.mark.filterwarnings("ignore::storyseam.writers.chapters.ChapterWarning")
@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"json", "html"}))
def test_the_embeddings_of_right_to_left_captions_leave_no_trace(name):
    def written(text):
        return render(name, result_of([Sentence(text, 0, 20)], {0: text}))

    plain = "الطريق BBC مغلق."
    embedded = "\u202b" + plain.replace("BBC", "\u2066BBC\u2069") + "\u202c"
    assert written(embedded) == written(plain)


def test_a_markdown_parser_finds_only_text():
    tokens = MarkdownIt().enable("strikethrough").parse(render("markdown", awkward()))
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    assert [children[0].content for children in inlines[2::2]] == AWKWARD
    assert [children[0].content[5:] for children in inlines[1::2]] == AWKWARD


@pytest.mark.filterwarnings("ignore::storyseam.writers.chapters.ChapterWarning")
@pytest.mark.parametrize("name", FORMATS)
def test_no_control_character_is_written(name):
    text = "a\x1b[2J\x07\x00\x08\x7f\x9b\u202e\udcff\rb"
    result = result_of([Sentence(text, 0, 20, speaker=text)], {0: text}, {0: text}, id=text)
    written = render(name, result).replace("\r\n", "\n")
    assert {c for c in written if unicodedata.category(c).startswith("C")} == {"\n"}


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("a.json", "json"),
        ("a.chapters.json", "podcast"),
        ("a.txt", "text"),
        ("a.youtube.txt", "youtube"),
        ("A.HTML", "html"),
        ("a.pdf", None),
    ],
)
def test_the_longest_extension_decides(file_name, expected):
    assert format_of(file_name) == expected
