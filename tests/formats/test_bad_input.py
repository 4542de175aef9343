import gzip
import io
import random

import pytest

from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats import source
from tests.formats.samples import SAMPLES, texts

BAD = {
    "empty": (b"", "is empty"),
    "blank": (b" \r\n", "is empty"),
    "only a mark": (b"\xef\xbb\xbf", "is empty"),
    "no cues": (b"WEBVTT\n", "no words"),
    "binary": (b"RIFF\x24\x00\x00\x00WAVE", "binary"),
    "cut JSON": (b'{"segments": [{"text": "Hi', "JSON is broken"),
    "printed by Python": (b"[{'text': 'Hi', 'start': 0}]", "json.dump"),
    "other JSON": (b'{"name": "x"}', "unknown format"),
    "chapters": (b'{"chapters": []}', "a chapters file"),
    "bad record": (
        b'{"id": "a", "sentences": [{"text": "a"}]}\n\n{"id": "b"}',
        "line 3: sentences",
    ),
    "deep JSON": (b"[" * 100_000, "nested"),
    "deep XML": (b"<tt><body>" + b"<div>" * 5000 + b"</div>" * 5000 + b"</body></tt>", "nested"),
    "entities": (b'<!DOCTYPE tt [<!ENTITY a "b">]><tt>&a;</tt>', "entities"),
    "cut XML": (b"<tt><body>", "XML is broken"),
    "web page": (b"<!DOCTYPE html><p>Hi", "unknown format"),
    "PDF": (b"%PDF-1.7", "PDF"),
    "cut gzip": (gzip.compress(b"Hello there.")[:-9], "gzip"),
    "no text column": (b"start,end,words\n1,2,hi", "no column is named"),
    "open quote": (b'start,text\n1,"hi\n2,there', "quotation mark"),
}


@pytest.mark.parametrize("case", BAD)
def test_one_message_names_the_file_and_the_cause(case, caplog):
    data, cause = BAD[case]
    with pytest.raises(InputError, match=rf"^show\.csv: .*{cause}"):
        formats.parse(data, "show.csv")
    assert not caplog.records


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.vtt: No such file"):
        formats.read_all(tmp_path / "gone.vtt")
    with pytest.raises(InputError, match="is a folder"):
        formats.read_all(tmp_path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Hello.")))
    (transcript,) = formats.read_all("-")
    assert (transcript.id, texts(transcript)) == ("stdin", ["Hello."])


def test_an_unknown_input_format_lists_the_choices():
    with pytest.raises(InputError, match="Choose from text, corpus, vtt"):
        formats.ReadOptions("odt")


def test_the_size_limit_holds_before_and_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    for data in (b"a" * 1001, gzip.compress(b"a" * 1001)):
        (tmp_path / "big").write_bytes(data)
        with pytest.raises(InputError, match="limit"):
            formats.read_all(tmp_path / "big")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_or_a_wrong_format_is_read_or_refused(name):
    generator = random.Random(name)
    content = SAMPLES[name][1]
    for _ in range(150):
        at = generator.randrange(len(content))
        filler = generator.choice(["", "\n", "\n\n", "-", "9", '"', ":", "|", ">>", "null", "[]"])
        damaged = content[:at] + filler + content[at + generator.choice([0, 1, 5, 40, 999]) :]
        forced = generator.choice([None, generator.choice(formats.INPUT_FORMATS)])
        try:
            transcripts = formats.parse(
                damaged.encode(), name, formats.ReadOptions(input_format=forced)
            )
        except InputError as error:
            assert str(error).startswith(f"{name}: ")
        else:
            for sentence in transcripts[0].sentences:
                assert sentence.start is None or 0 <= sentence.start <= sentence.end
