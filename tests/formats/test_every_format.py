# ruff: noqa: RUF001
import gzip

import pytest

from storyseam import formats
from tests.formats.makers import MAKERS
from tests.formats.samples import NAMED, SAMPLES, SENTENCES, TIMED, read, speakers, texts


def test_every_format_has_a_sample():
    sampled = {input_format for input_format, _ in SAMPLES.values()}
    assert sampled | {each.input_format for each in MAKERS.values()} == set(formats.INPUT_FORMATS)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_content_decides_the_format(name):
    input_format, content = SAMPLES[name]
    transcript = read(content, "misnamed.doc")
    assert texts(transcript) == SENTENCES
    assert transcript.warnings == ()
    assert transcript == read(content, "misnamed.doc", input_format=input_format)


@pytest.mark.parametrize("name", TIMED)
def test_times(name):
    first, second, third = read(TIMED[name][1]).sentences
    assert (first.start, second.end, third.start, third.end) == (1.0, 4.5, 5.0, 6.25)
    assert 2.0 < first.end == second.start < 4.5
    assert first.time_estimated == second.time_estimated == (name != "aws.json")
    assert not third.time_estimated


@pytest.mark.parametrize("name", NAMED)
def test_speakers_however_spelt(name):
    before, _, after = NAMED[name][1].rpartition("Ana")
    assert speakers(read(f"{before}ANA{after}")) == ["Ana", "Ana", "Ben"]


@pytest.mark.parametrize("name", ["console.txt", "zoom.vtt", "show.srt", "otter.txt"])
def test_text_copied_from_a_page_or_a_terminal(name):
    content = SAMPLES[name][1]
    copied = content.replace(" ", "\xa0").replace("roof", "\x1b[38;5;71mroof\x1b[0m")
    assert read(copied) == read(content)


def test_json_pasted_with_a_comment_and_a_fence():
    content = SAMPLES["whisperx.json"][1]
    assert read(f"```json\n// exported\n{content}\n```\n") == read(content)


@pytest.mark.parametrize("name", SAMPLES)
def test_encoding_line_ends_and_gzip_change_nothing(name):
    content = SAMPLES[name][1]
    expected = [read(content, name)]
    for line_end in ("\n", "\r\n", "\r"):
        text = content.replace("\n", line_end)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
            assert formats.parse(text.encode(encoding), name) == expected
    assert formats.parse(f"\ufeff{content}".encode("utf-16-be"), name) == expected
    assert formats.parse(gzip.compress(content.encode()), f"{name}.gz") == expected


@pytest.mark.parametrize(
    "text", ["é", "Café.", "£5", "It’s “fine”…", "x" * 300_000 + " Zoë"], ids=len
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_short_files_and_late_accents_decode(text, encoding):
    assert texts(formats.parse(text.encode(encoding), "a.txt")[0]) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "[Music] Good evening.",
        "{laughs} Good evening.",
        "Transcript\nGood evening.",
        "Pictures, text, and sound\nare all we have, sadly",
        "We meet at 10:30\n\nWe leave at 11:45\n\nThat is all.",
        "Weekly Meeting 10:30\n\nThat is all.",
        "10:30 am is early.\n11:30 am is late.",
        "<inaudible> and so --> on.",
    ],
)
def test_prose_that_resembles_a_format_is_prose(text):
    assert read(text) == read(text, input_format="text")
