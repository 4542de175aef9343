"""A feed gives each word once, however its bytes arrive."""

import json

import pytest

import storyseam
from storyseam.formats.cues import Cue
from storyseam.formats.live import lines
from storyseam.formats.live.feed import FeedReader
from tests.formats.makers import MAKERS, random_script
from tests.live.feeds import PROGRAMME
from tests.shared_data import SHARED, needs_shared


def read(data, size=4096, encoding=None):
    warnings = []
    reader = FeedReader(warnings.append, encoding)
    chunks = [data[at : at + size] for at in range(0, len(data), size)]
    return [cue for chunk in [*chunks, b""] for cue in reader.add(chunk)], warnings


def words(cues):
    return " ".join(cue.text for cue in cues).split()


def srt(*screens):
    return "".join(
        f"{at + 1}\n00:00:{at:02},000 --> 00:00:{at + 1:02},000\n{screen}\n\n"
        for at, screen in enumerate(screens)
    ).encode()


@pytest.mark.parametrize("size", [1, 3, 4096])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_change_nothing(encoding, ending, size):
    text = "WEBVTT\n\nNOTE made up\n\nfirst\n00:01.000 --> 00:02.000\n<v Zoë>Café\nopens.\n"
    found = read(text.replace("\n", ending).encode(encoding), size)
    assert found == ([Cue("Café\nopens.", 1, 2, "Zoë", words=[])], [])


def test_a_named_encoding_is_used():
    assert read("Новости\n".encode("cp1251"), encoding="cp1251") == ([Cue("Новости")], [])


def test_plain_lines_and_json():
    data = (
        b"""2024\n{laughs} Hello\n\n{"text": "Hi", "start": "1:02", "end": 63, "speaker": 2}\n7"""
    )
    assert read(data) == (
        [Cue("2024"), Cue("{laughs} Hello"), Cue("Hi", 62, 63, "2"), Cue("7")],
        [],
    )


def test_what_pasting_and_padding_add_to_json_is_left_out():
    data = b'```json\n// exported\n{"text": "\\u001b[32mHi\\u0000"},\0\0\n```'
    assert read(data) == ([Cue("Hi")], [])


def test_plain_lines_among_json_are_kept_with_one_warning():
    cues, warnings = read(b'{"text": "One"}\ntwo\nthree')
    assert (words(cues), len(warnings)) == (["One", "two", "three"], 1)


def test_a_json_document_is_not_taken_for_speech():
    cues, warnings = read(json.dumps([{"text": "Hi", "start": 1}] * 2, indent=2).encode())
    assert cues == []
    assert "jq -c" in warnings[0]


@pytest.mark.parametrize(
    "line",
    [
        b'{"text": "cut sho',
        b'rt", "start": 3}',
        b"{not json}",
        b'{"start": 3}',
        b'{"text": 5}',
        b"[1, 2]",
        b"null",
        b'{"text":' * 5000,
        b"\xff\xfe not text",
        b"\x00\x01\x02",
        b"\x81\x8d",
        b"x" * (lines.MAX_LINE_CHARACTERS + 1),
    ],
    ids=lambda line: repr(line[:12]),
)
def test_a_line_that_cannot_be_read_is_named_and_skipped(line):
    cues, warnings = read(b'{"text": "Before"}\n' + line + b'\n{"text": "after."}\n', 2**16)
    assert words(cues) == ["Before", "after."]
    assert [warning.partition(":")[0] for warning in warnings] == ["line 2 is skipped"]


@pytest.mark.parametrize(
    "data",
    [
        b'{"text": "Kept.", "start": "noon"}',
        b"WEBVTT\n\n00:01.000 --> soon\nKept.",
        b"WEBVTT\n\nKept.",
    ],
)
def test_words_with_broken_times_are_kept(data):
    cues, warnings = read(data)
    assert (words(cues), len(warnings)) == (["Kept."], 1)


def test_a_cue_is_given_as_soon_as_it_is_complete():
    reader = FeedReader(pytest.fail)
    assert words(reader.add(srt("Good evening."))) == ["Good", "evening."]
    # As ffmpeg writes WebVTT, with the empty line before each cue.
    assert words(reader.add(b"\n00:02.000 --> 00:03.000\nHello.\n")) == []
    assert words(reader.flush()) == ["Hello."]


@pytest.mark.parametrize(
    ("screens", "spoken"),
    [
        (["a b", "a b\nc d", "a b\nc d\ne f", "c d\ne f\ng", "e f\ng", "g\nh"], "a b c d e f g h"),
        (["a", "a b", "a b c", "a b x d", "e", "e f."], "a b x d e f."),
        (["<u>a</u> b", "a b", "a <u>b</u>", "<u>c</u>"], "a b c"),
        (["No.", "No.", "I said\nno.", "no.\nNever."], "No. No. I said no. no. Never."),
        (["We will", "We will", "win."], "We will We will win."),
        (["Is it?", "It is.", "No", "No way."], "Is it? It is. No No way."),
    ],
    ids=["rolling", "growing", "lit", "said twice", "chanted", "begun twice"],
)
def test_what_is_shown_again_is_heard_once(screens, spoken):
    assert words(read(srt(*screens))[0]) == spoken.split()


@pytest.mark.parametrize(
    "name", ["growing_lines", "growing_lines_that_roll", "growing_by_letters", "sliding_window"]
)
def test_captions_that_grow_give_each_word_once(name):
    for script in map(random_script, range(6)):
        assert words(read(MAKERS[name].write(script).encode())[0]) == words(script)


def test_a_cue_that_ffmpeg_shows_for_49_days_has_no_end():
    (cue,), _ = read(b"1\n00:00:01,000 --> 1193:02:48,295\nGOOD EVENING.\n")
    assert (cue.start, cue.end) == (1, None)


def test_cues_with_no_empty_line_between_them():
    assert words(read(srt("One.", "Two.").replace(b"\n\n", b"\n"))[0]) == ["One.", "Two."]


def test_segments_of_hls_share_one_clock_and_repeat_no_cue():
    segment = "WEBVTT\nX-TIMESTAMP-MAP=LOCAL:00:00.000,MPEGTS:{}\n\n{}\n"
    first = segment.format(90_000, "00:04.000 --> 00:06.000\nOne")
    second = segment.format(630_000, "00:00.000 --> 00:01.000\nOne\n\n00:01.000 --> 00:02.000\nTwo")
    cues, warnings = read((first + second).encode())
    assert ([cue[:3] for cue in cues], warnings) == ([("One", 4, 6), ("Two", 7, 8)], [])


SAMPLES = """captions/youtube-auto.vtt captions/youtube-auto-short.vtt captions/bom-utf16le.srt
    captions/youtube-auto-old-style.vtt captions/bom-cr-only.srt captions/podcast-voices.vtt
    captions/podcast-bare-seconds.vtt reported/growing-captions.srt reported/highlight-words.srt
    captions/tv-caps-chevrons.srt reported/hls-segments.vtt reported/stray-byte.srt
    reported/voice-on-change.vtt"""


@pytest.mark.parametrize(
    "path",
    [
        PROGRAMME,
        *(pytest.param(SHARED / "formats" / s, marks=needs_shared) for s in SAMPLES.split()),
    ],
    ids=lambda path: path.name,
)
def test_a_feed_has_the_words_of_the_same_file_read_whole(path):
    live = " ".join(words(read(path.read_bytes())[0])).replace(">", " ").split()
    assert live == words(storyseam.read(path).sentences)
