"""Input that is built to be costly is refused, or costs little more than ordinary text."""

import io
import zipfile

import pytest

from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats.documents import word
from storyseam.scorer import LONGEST_SENTENCE, PreparedText
from storyseam.serving.windows import windows
from tests.formats.makers.documents import docx
from tests.formats.samples import read, texts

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
