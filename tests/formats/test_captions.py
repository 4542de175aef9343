from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.samples import clock, read, speakers, texts, vtt, words

WORDS = st.sampled_from(["rain", "no", "no.", "fell.", "Why?", "42", "and", "--", "[music]"])
LINES = st.lists(WORDS, min_size=1, max_size=5).map(" ".join)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def in_turn(*cues):
    return vtt((index, index + 1, text) for index, text in enumerate(cues))


@seeded
@given(st.lists(st.tuples(LINES, st.integers(0, 3), st.integers(1, 4), st.booleans()), min_size=1))
def test_every_word_comes_back_once_and_times_stay_in_order(script):
    cues, now = [], 0
    for line, pause, length, is_turn in script:
        cues.append((now + pause, now + pause + length, "&gt;&gt; " * is_turn + line))
        now += pause + length
    transcript = read(vtt(cues))
    assert words(transcript) == " ".join(line for line, *_ in script).split()
    assert sum(s.turn_mark for s in transcript.sentences) == sum(turn for *_, turn in script)
    times = [time for s in transcript.sentences for time in (s.start, s.end)]
    assert times == sorted(times)
    assert (times[0], times[-1]) == (cues[0][0], now)
    for sentence in transcript.sentences:
        is_given = any(sentence.start == c[0] for c in cues) and any(
            sentence.end == c[1] for c in cues
        )
        assert is_given or sentence.time_estimated


@seeded
@given(st.lists(LINES, min_size=3), st.integers(2, 4))
def test_roll_up_repeats_go_and_spoken_repeats_stay(lines, rows):
    screens = ("\n".join(lines[max(end - rows, 0) : end]) for end in range(1, len(lines) + 1))
    assert words(read(in_turn(*screens))) == " ".join(lines).split()


@seeded
@given(st.lists(LINES, min_size=3))
def test_youtube_repeats_go_and_spoken_repeats_stay(lines):
    cues = []
    for at, (before, line) in enumerate(pairwise([" ", *lines])):
        timed = line.replace(" ", f"<{clock(at + 0.5)}><c> ", 1) + "</c>"
        cues += (at, at + 0.99, f"{before}\n{timed}"), (at + 0.99, at + 1, f"{line}\n ")
    assert words(read(vtt(cues))) == " ".join(lines).split()


def test_youtubes_older_layout():
    transcript = read(
        "WEBVTT\nStyle:\n::cue(c.grey) { color: grey;\n }\n##\n\n"
        "00:01.000 --> 00:02.000\nso\n\n00:02.000 --> 00:03.000\nso\n<c.grey>then</c>\n"
        "00:03.000 --> 00:04.000\nwe<00:03.500><c> left</c>\n\n"
        "00:04.000 --> 00:04.400\nwe left\n </c>\n"
    )
    assert texts(transcript) == ["so then we left"]


def test_a_file_that_does_not_roll_keeps_every_repeat():
    assert texts(read(in_turn("No.", "No.", "No.\nNever."))) == ["No.", "No.", "No.", "Never."]


def test_inline_times_are_not_estimates():
    first, second = read(vtt([(0, 9, "Rain fell.<00:00:07.000> It stopped.")])).sentences
    assert (first.end, second.start, first.time_estimated, second.time_estimated) == (
        7,
        7,
        False,
        False,
    )


def test_a_pause_ends_a_sentence_and_a_breath_does_not():
    transcript = read(vtt([(0, 1, "We left"), (1.5, 2, "at dawn"), (5, 6, "Rain fell.")]))
    assert texts(transcript) == ["We left at dawn", "Rain fell."]


def test_cues_that_share_their_times_are_one_span():
    first, second = read(vtt([(0, 8, "<v Ana>Yes."), (0, 8, "<v Ben>Now.")])).sentences
    assert first.start == 0 < first.end == second.start < second.end == 8


def test_estimates_in_overlapping_cues_keep_their_order():
    starts = [s.start for s in read(vtt([(0, 30, "One. Two. Three."), (2, 32, "Four.")])).sentences]
    assert starts == sorted(starts)


def test_two_voices_in_one_cue():
    assert speakers(read(in_turn("<v.loud Ana>Hi</v> <v Ben &amp; Co>Hello"))) == [
        "Ana",
        "Ben & Co",
    ]


def test_markup_goes_and_text_that_resembles_it_stays():
    transcript = read(in_turn('<font color="red">Q&amp;A</font><br>a < b > c <inaudible> R&D&copy'))
    assert texts(transcript) == ["Q&A a < b > c <inaudible> R&D&copy"]


def test_notes_and_styles_are_not_speech():
    extra = "\nNOTE retimed\n00:00:01.000 was 00:00:02.000\n\nSTYLE\n::cue { color: red }\n"
    transcript = read(in_turn("Hello.") + extra)
    assert (texts(transcript), transcript.warnings) == (["Hello."], ())


def test_a_number_that_is_speech_stays():
    assert words(read(in_turn("It was", "1999", "or\n2000", "then."))) == (
        ["It", "was", "1999", "or", "2000", "then."]
    )


@pytest.mark.parametrize(
    "damage", ["00:00:0x,000 --> 00:00:04,000\n", "00:00:03,000 00:00:04,000\n", ""]
)
def test_a_damaged_cue_is_reported_and_keeps_its_words(damage):
    transcript = read(
        f"1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n2\n{damage}Two.\n\n"
        "3\n00:00:05,000 --> 00:00:06,000\nThree.\n"
    )
    assert texts(transcript) == ["One.", "Two.", "Three."]
    assert [s.time_estimated for s in transcript.sentences] == [False, True, False]
    assert len(transcript.warnings) == 1


def test_time_that_runs_back_is_reported():
    assert "from 60 s to 0 s" in read(vtt([(60, 61, "One."), (0, 1, "Two.")])).warnings[0]


def test_ttml_ticks_frames_nesting_and_line_breaks():
    transcript = read(
        '<tt xmlns:p="urn:p" p:tickRate="1000" p:frameRate="25"><body><div begin="10s">'
        '<p begin="500t" dur="1s">MAN:<br/>Rain<br/><span>fell</span>.</p>'
        '<p begin="00:00:02:05" end="75f">Yes.</p><p begin="soon">No.</p></div></body></tt>'
    )
    assert texts(transcript) == ["Rain fell.", "Yes.", "No."]
    assert [(s.start, s.end) for s in transcript.sentences[:2]] == [(10.5, 11.5), (12.2, 13)]
    assert transcript.sentences[2].start >= 13
    assert speakers(transcript)[0] == "MAN"
    assert "'soon'" in transcript.warnings[0]


def test_newsscape_segments_label_stories_and_cut_no_sentence():
    transcript = read(
        "TOP|20240101235959|show\nSegStart|20240101235959|Network|Intro\n"
        "CCO|20240101235959.5|>> GOOD EVENING TO\nOTS|20240102000000\n"
        "SegEnd|20240102000001|Network|Intro\n"
        "SegStart|20240102000001|Weather|Floods\n"
        "CCO|20240102000001|YOU.\nCCO|20240102000002|>>> RAIN FELL.\n"
    )
    assert texts(transcript) == ["GOOD EVENING TO YOU.", "RAIN FELL."]
    assert [s.start for s in transcript.sentences] == [0.5, 3]
    assert (transcript.story_starts(), transcript.titles) == ([1], (None, "Weather|Floods"))
