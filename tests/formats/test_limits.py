"""Input that is built to be costly is refused, or costs little more than ordinary text."""

import io
import zipfile

import pytest

import storyseam
from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats import xml_text
from storyseam.formats.documents import word
from storyseam.scorer import LONGEST_SENTENCE, PreparedText
from storyseam.serving.windows import windows
from storyseam.text import size_limit
from storyseam.words import count_words
from tests.formats.makers.documents import docx
from tests.formats.samples import SAMPLES, read, texts

SIZE = 600_000


@pytest.mark.parametrize(
    "unit",
    [".", "." * 9000 + "\n\n", "a,", ". ", "! ", "?\n", "a\n\n", "。", "a ", "\n", "\n-a"],
    ids=lambda unit: repr(unit[-3:]),
)
def test_what_a_model_is_sent_at_once_is_bounded(unit):
    text = f"So {unit * (SIZE // len(unit.encode()))} ends."
    transcript = read(text)
    assert "".join("".join(texts(transcript)).split()) == "".join(text.split())
    assert len(transcript.sentences) < SIZE / 18
    sentences = PreparedText.of(transcript).sentences
    assert max(map(len, sentences)) <= LONGEST_SENTENCE + 1
    for window in windows(sentences):
        assert sum(not c.isalnum() for c in "".join(sentences[window.sent])) < 170_000


def test_many_short_sentences_of_talk_stay_apart():
    assert len(read("Yes. No. Is that so? It is, I fear, just so. " * 500).sentences) == 2000


@pytest.mark.parametrize("unit", [">> a ", "A: b\n"])
def test_too_many_changes_of_speaker(unit):
    with pytest.raises(InputError, match="20,000 changes of speaker"):
        read(unit * 20_000)


def test_a_word_file_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr(word, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        formats.parse(docx("<w:p/>" * 10_000), "a.docx")


def test_a_word_file_of_empty_elements(monkeypatch):
    monkeypatch.setattr(xml_text, "MAX_ELEMENTS", 1000)
    with pytest.raises(InputError, match="over 1,000 elements"):
        formats.parse(docx("<w:p/>" * 1000), "a.docx")


def test_a_word_file_that_is_nested_too_deep():
    with pytest.raises(InputError, match="nested over 300"):
        formats.parse(docx("<w:p>" * 400 + "</w:p>" * 400), "a.docx")


def test_no_entity_is_resolved(tmp_path):
    (tmp_path / "other.txt").write_text("Private.")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", f"{entity}<p><t>&e;</t></p>")
    captions = f'{entity}<timedtext><text t="0" d="1">&e;</text></timedtext>'
    for data, name in [(file.getvalue(), None), (captions.encode(), "youtube")]:
        with pytest.raises(InputError, match="declares XML entities"):
            formats.parse(data, "a", formats.ReadOptions(name))


def test_a_zip_archive_that_is_no_word_file():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("show.txt", "Hello.")
    with pytest.raises(InputError, match="no Word file"):
        formats.parse(file.getvalue(), "a.zip")


def test_a_thousand_damaged_cues_give_a_screenful_of_warnings():
    content = "WEBVTT\n" + "".join(f"\n00:0x.000 --> 00:01.000\nLine {n}.\n" for n in range(1000))
    assert read(content).warnings[20:] == ("and 980 more warnings",)


@pytest.mark.parametrize("name", ["typed.txt", "voices.vtt", "aws.json", "table.csv"])
def test_a_transcript_past_the_limit_on_words_is_refused_until_it_is_raised(name, monkeypatch):
    monkeypatch.setenv(size_limit.VARIABLE, "11")
    with pytest.raises(InputError, match=r"show.txt: .* than 11 words.* set STORYSEAM_MAX_WORDS"):
        read(SAMPLES[name][1])
    monkeypatch.setenv(size_limit.VARIABLE, "1,000")
    assert len(read(SAMPLES[name][1]).sentences) == 3


@pytest.mark.parametrize(
    "content", ["WEBVTT\n\n" + "00:01.000 --> 00:02.000\n<i></i>\n\n" * 99, f"[{'[],' * 999}"]
)
def test_markup_past_the_limit_is_refused_before_it_is_read(content, monkeypatch):
    monkeypatch.setenv(size_limit.VARIABLE, "100")
    with pytest.raises(InputError, match="with its times and markup"):
        read(content)


def test_the_limit_on_words_is_on_each_transcript_of_a_corpus(monkeypatch):
    monkeypatch.setenv(size_limit.VARIABLE, "20")
    assert len(formats.parse(f"{SAMPLES['corpus.jsonl'][1]}\n".encode() * 5, "a.jsonl")) == 5
    assert len(storyseam.load().segment(["Two words."] * 10).sentences) == 10
    with pytest.raises(InputError, match="more than 20 words"):
        storyseam.load().segment(["Two words."] * 11)


@pytest.mark.parametrize("given", ["0", "-5", "many", "1e6"])
def test_a_limit_that_is_no_number_is_named(given, monkeypatch):
    monkeypatch.setenv(size_limit.VARIABLE, given)
    with pytest.raises(InputError, match=f"STORYSEAM_MAX_WORDS is '{given}'"):
        read("Hello.")


@pytest.mark.parametrize("unit", ["Yes. ", "Absolutely. ", "Unquestionably! "])
def test_one_word_sentences_cost_a_model_no_more_rows_than_talk(unit):
    assert len(read(unit * 10_000).sentences) < len(unit) * 10_000 / 45


@pytest.mark.parametrize("unit", ["so we go\n", "今天天气很好。"])
def test_a_long_text_is_counted_in_parts(unit):
    assert count_words(unit * 50_000) == 50_000 * count_words(unit)
    assert 10 < count_words(unit * 50_000, enough=10) < 50_000
