"""What no reader knows is refused or warned of, with its cause."""

import json
import re

import pytest

from storyseam import formats
from storyseam.errors import InputError
from tests.formats.makers import random_script
from tests.formats.makers.captions import srt
from tests.formats.makers.script import hms, ms
from tests.formats.samples import read, texts, vtt

SCRIPT = random_script(0, lines=12)
TEXTS = [line.text for line in SCRIPT]
STARTS = pytest.approx([line.start for line in SCRIPT])
UNITS = {"cs": 100, "ms": 1000, "us": 10**6, "ticks": 10**7, "ns": 10**9}


def starts(transcript):
    return [sentence.start for sentence in transcript.sentences]


def segments(per_second, keys=("start", "end")):
    times = ((round(x.start * per_second, 3), round(x.end * per_second, 3)) for x in SCRIPT)
    return [
        {"text": text, **dict(zip(keys, pair, strict=False))}
        for text, pair in zip(TEXTS, times, strict=True)
    ]


def table(per_second):
    rows = (f"{row['start']}\t{row['end']}\t{row['text']}\n" for row in segments(per_second))
    return "start\tend\ttext\n" + "".join(rows)


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("keys", [("start", "stop"), ("start",)])
def test_a_unit_that_the_file_does_not_state_is_asked_for(unit, keys):
    content = json.dumps(segments(UNITS[unit], keys))
    with pytest.raises(InputError, match=f"--time-unit: {unit} fits best"):
        read(content)
    transcript = read(content, time_unit=unit)
    assert (starts(transcript), transcript.warnings) == (STARTS, ())


def test_a_table_is_in_milliseconds_only_if_that_fits():
    assert starts(read(table(1000))) == STARTS
    with pytest.raises(InputError, match="cs fits best"):
        read(table(100))
    assert starts(read(table(100), time_unit="cs")) == STARTS


def test_a_wrong_unit_is_obeyed_with_a_warning():
    (warning,) = read(json.dumps(segments(1)), time_unit="ms").warnings
    assert "words a second" in warning
    assert "--time-unit s" in warning


@pytest.mark.parametrize(
    "content",
    [srt((x.start, x.end, x.text) for x in SCRIPT), json.dumps(segments(1000, ["start_ms"]))],
)
def test_a_unit_that_the_file_states_holds(content):
    assert starts(read(content, time_unit="cs")) == STARTS


@pytest.mark.parametrize(("scale", "cause"), [(100, "each word"), (0.01, "words a second")])
def test_clock_times_at_an_impossible_rate_get_a_warning(scale, cause):
    (warning,) = read(vtt((x.start * scale, x.end * scale, x.text) for x in SCRIPT)).warnings
    assert cause in warning


@pytest.mark.parametrize(
    "rows",
    [
        [(3600 * n, 3600 * n + 3, text) for n, text in enumerate(TEXTS)],
        [(0, 30, "you")],
        [(30 * n, 30 * n + 30, f"{n}今天的新闻主要内容有" * 9) for n in range(9)],
    ],
    ids=["long silences", "one word in a silence", "no spaces"],
)
def test_slow_speech_that_is_possible(rows):
    content = json.dumps([dict(zip(("start", "end", "text"), row, strict=True)) for row in rows])
    assert read(content).warnings == ()


def test_the_frame_rate_settles_time_codes():
    content = "00:00:01:12\tRain fell.\n00:10:00:00\tIt stopped.\n"
    assert starts(read(content, frame_rate=24)) == [1.5, 600]
    assert starts(read(content, frame_rate=29.97)) == [1.401, 600.601]
    assert starts(read(content.replace(":12", ":48"))) == [1.96, 600]
    with pytest.raises(InputError, match="frame 12, which --frame-rate 10"):
        read(content, frame_rate=10)


UNKNOWN = {
    "time stamps": [
        "".join(f"{{{ms(x.start) // 40}}}{{{ms(x.end) // 40}}}{x.text}\n" for x in SCRIPT),
        "".join(f"{x.text} @{hms(x.start)}\n" for x in SCRIPT),
        "".join(f"call 1 A {x.start} {x.end} {x.text}\n" for x in SCRIPT),
    ],
    "markup": ["".join(f"<line who='a'>{x.text}</line>\n" for x in SCRIPT)],
    "keys": [
        "Result: " + json.dumps(segments(1)),
        "".join(f"- start: {x.start}\n  text: {x.text}\n" for x in SCRIPT),
        "".join(f"Segment(start={x.start}, text='{x.text}')\n" for x in SCRIPT),
    ],
}


@pytest.mark.parametrize(
    ("cause", "content"), [(cause, each) for cause in UNKNOWN for each in UNKNOWN[cause]]
)
def test_an_unknown_format_does_not_pass_for_prose(cause, content):
    with pytest.raises(InputError, match=f"full of {cause}.*--input-format text"):
        read(content)
    assert read(content, input_format="text").warnings == ()


def test_a_few_stamps_in_prose_get_a_warning():
    content = " ".join(f"{text} {text} #{hms(n * 7)}" for n, text in enumerate(TEXTS))
    (warning,) = read(content).warnings
    assert "time stamps" in warning


def test_prose_about_times_and_scores_is_prose():
    content = (
        "We met at 10:30, ate by 12:15 and won 3:1 in 2:14:04. Read John 3:16 (at 9:00:05 sharp).\n"
    )
    assert read("".join(f"Day {n}. {content}" for n in range(9))).warnings == ()


def test_stamps_that_a_reader_leaves_in_the_words():
    (warning,) = read(srt((x.start, x.end, f"{hms(x.start)} {x.text}") for x in SCRIPT)).warnings
    assert "read as srt, its words are full of time stamps" in warning


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(text for text in TEXTS for _ in range(3)),
        json.dumps([row for row in segments(1) for _ in range(3)]),
    ],
    ids=["prose", "segments"],
)
def test_lines_that_repeat(content):
    assert any("repeat the line before" in warning for warning in read(content).warnings)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"text": " ".join(TEXTS), "segments": segments(1)[:3]}, ensure_ascii=False),
        f"<tt><body><p>{TEXTS[0]}</p><div>{'</div><div>'.join(TEXTS[1:])}</div></body></tt>",
    ],
    ids=["json", "ttml"],
)
def test_text_that_a_reader_drops(content):
    content = re.sub(r"(?<= )40(?= )|R&D|ferry's|day\d+", "now", content)
    (warning,) = read(content).warnings
    assert "much of its text is left out" in warning


def test_times_under_an_unknown_key():
    transcript = read(json.dumps(segments(1, ["clipBegin"])))
    assert texts(transcript) == TEXTS
    assert "'clipbegin' is not read as a time" in transcript.warnings[0]


def test_text_in_another_legacy_encoding():
    with pytest.raises(InputError, match="--encoding"):
        formats.parse(("今日は、雨です。" * 9).encode("shift_jis"), "a.txt")


def test_one_line_with_a_columns_name_between_commas_is_prose():
    (transcript,) = formats.parse(b"Start, text, speaker, end, and so on", "a.txt")
    assert texts(transcript) == ["Start, text, speaker, end, and so on"]
