# ruff: noqa: RUF001
"""Small things that once turned into wrong words, speakers or times."""

import json

import pytest

from storyseam import formats
from tests.formats.makers.captions import srt
from tests.formats.samples import read, speakers, texts, vtt, words


def in_turn(*cues):
    return vtt((2 * index, 2 * index + 2, text) for index, text in enumerate(cues))


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\x81"])
@pytest.mark.parametrize("text", ["Zoë said “voilà” – à Tomás.", "Всё хорошо.", "今天的新闻。"])
def test_a_stray_byte_spoils_nothing_else(text, stray):
    (transcript,) = formats.parse(f"{text}\n\nA ".encode() + stray + f" b.\n\n{text}".encode(), "a")
    assert texts(transcript)[::2] == [text, text]


@pytest.mark.parametrize("text", ["JOSÉ’S “CAFÉ” IS SHUT…", "„Spaß“ für £5", "A MAÇÃ É BOA"])
def test_windows_1252_that_resembles_utf_8(text):
    assert texts(formats.parse(text.encode("cp1252"), "a")[0]) == [text]


@pytest.mark.parametrize(
    "ruby",
    [
        "<ruby>Kyoto<rt>KYOH-toh</ruby>",
        "<ruby>Kyo<rt>kyoh</rt>to<rt.small><i>toh</i></ruby>",
        "<ruby>Kyoto<rp>(</rp><rt>KYOH-toh</rt><rp>)</rp></ruby>",
    ],
)
def test_ruby_text_is_not_speech(ruby):
    assert texts(read(in_turn(f"To {ruby}, then."))) == ["To Kyoto, then."]


def test_ruby_and_agents_in_ttml_spans():
    transcript = read(
        '<tt><body><p begin="1s" end="3s"><span agent="a">Hi<span ruby="text">hai</span>.</span>'
        '<br/><span agent="b">Hello.</span></p></body></tt>'
    )
    assert (texts(transcript), speakers(transcript)) == (["Hi.", "Hello."], ["a", "b"])


def test_a_voice_holds_until_a_mark_of_change():
    transcript = read(in_turn("<v Ana>One.", "Two.", "&gt;&gt; Three.", "Four."))
    assert speakers(transcript) == ["Ana", "Ana", None, None]


def test_a_dash_with_no_name_is_someone_else():
    transcript = read(in_turn("- [Ana] One.", "Two.", "- Three.\n-[Ben Li]\nFour.", "[Ana] Five."))
    assert texts(transcript) == ["One.", "Two.", "Three.", "Four.", "Five."]
    assert speakers(transcript) == ["Ana", "Ana", None, "Ben Li", "Ana"]
    assert transcript.turn_starts() == [2, 3, 4]


@pytest.mark.parametrize(
    "line", ["- [laughs] Yes.", "- [Laughter] Yes.", "- [SIGHS] Yes.", "[Music] Yes.", "- [Door]"]
)
def test_a_sound_is_no_speaker(line):
    transcript = read(in_turn(line, line))
    assert (words(transcript), set(speakers(transcript))) == (line.split() * 2, {None})


def test_a_voice_that_whisper_cpp_cannot_place_goes_on():
    transcript = read(in_turn("(speaker 0) We", "(speaker ?) left.", "(speaker 1) Why?"))
    assert texts(transcript) == ["We left.", "Why?"]
    assert speakers(transcript) == ["speaker 0", "speaker 1"]


@pytest.mark.parametrize(
    "content",
    [
        " One. Two. [SPEAKER_TURN] Three.",
        "[00:00.000 --> 00:02.000]  One. Two. [SPEAKER_TURN]\n[00:02.000 --> 00:03.000]  Three.",
        json.dumps(
            {
                "transcription": [
                    {
                        "offsets": {"from": 0, "to": 900},
                        "text": " One. Two.",
                        "speaker_turn_next": True,
                    },
                    {"offsets": {"from": 900, "to": 1500}, "text": " Three."},
                ]
            }
        ),
    ],
)
def test_whisper_cpps_marks_of_a_turn(content):
    transcript = read(content)
    assert (texts(transcript), transcript.turn_starts()) == (["One.", "Two.", "Three."], [2])
    assert not any(sentence.story_mark for sentence in transcript.sentences)


@pytest.mark.parametrize(
    "title", ["Episode 12 | Transcript", "Report,Transcript", "Story;Text", "Time | Transcript"]
)
def test_a_title_is_no_header(title):
    prose = f"{title}\nGood evening, all.\nIt rained; then, it stopped.\nThat is all, then.\n"
    assert read(prose) == read(prose, input_format="text")
    assert texts(read(f"{title}\nstart,text\n1,Hello.\n2,Goodbye.\n")) == ["Hello.", "Goodbye."]


def test_a_line_said_twice_with_its_words_lit():
    lit = ["<u>Go</u> on.", "Go <u>on.</u>"]
    assert texts(read(in_turn(*lit, *lit))) == ["Go on.", "Go on."]


def test_growing_captions_take_back_a_misheard_word():
    screens = ["We", "We sell", "We sell I", "We sell I scream", "We sell ice cream here.", "No."]
    assert texts(read(in_turn(*screens, "No."))) == ["We sell ice cream here.", "No.", "No."]


def test_a_line_said_again_in_the_next_hls_segment():
    assert texts(read(vtt([(0, 1, "No.")]) + vtt([(7, 8, "No.")]))) == ["No.", "No."]


def test_spaces_after_a_cue_that_the_next_hls_segment_repeats():
    segment = vtt([(1, 4, "Good evening.")])
    assert texts(read(f"{segment}\n{segment}  \n")) == ["Good evening."]


def test_crosstalk_on_two_channels_keeps_each_sentence_whole():
    rows = [("A", 0, "We"), ("B", 0.2, "Oh"), ("A", 0.4, "left."), ("B", 0.6, "no.")]
    transcript = read("".join(f"call {who} {at} 0.3 {word}\n" for who, at, word in rows))
    assert (texts(transcript), speakers(transcript)) == (["We left.", "Oh no."], ["A", "B"])


def test_words_of_a_script_without_spaces_get_none():
    items = [
        {"text": word, "start": n / 2, "end": n / 2 + 0.1} for n, word in enumerate("今日は雨。")
    ]
    assert texts(read(json.dumps(items))) == ["今日は雨。"]


def test_a_translation_is_in_english():
    document = {"task": "translate", "language": "german", "segments": [{"text": "Hi."}]}
    assert read(json.dumps(document)).language == "en"


def test_speech_before_the_first_of_a_few_times_stays():
    lines = "".join(f"Ana: Yes {n}.\nBen: No {n}.\n" for n in range(9))
    transcript = read("Besprechung\n" + "".join(f"{lines}00:{n}0:00\n" for n in (1, 2, 3)) + lines)
    assert len(transcript.sentences) == 4 * 18
    assert "Besprechung" in transcript.warnings[0]


def test_first_lines_in_capitals_are_no_names():
    lines = ["GOOD EVENING\nFROM THE COAST.", "THE RAIN\nHAS STOPPED.", "WE\nWILL SEE."]
    content = "".join(f"00;00;0{n};00 - 00;00;0{n};29\n{x}\n\n" for n, x in enumerate(lines))
    assert words(read(content)) == " ".join(lines).split()
    assert words(read(srt((n, n + 1, x) for n, x in enumerate(lines)))) == " ".join(lines).split()
