"""Real files, against the counts that their SOURCE.md states."""

import pytest

from storyseam import formats
from storyseam.errors import InputError
from tests.formats.samples import speakers, words
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared

#: Stated words, less the words in speakers' labels.
WORDS = {
    "captions/youtube-auto.vtt": 206,
    "captions/youtube-auto-short.vtt": 44,
    "captions/youtube-auto-old-style.vtt": 8,
    "captions/tv-caps-chevrons.srt": 6910 - 15,
    "captions/bom-utf16le.srt": 111,
    "captions/bom-cr-only.srt": 39,
    "captions/newsscape-2008-segstart.txt": 6202 - 11,
    "captions/redhen-2015-excerpt.seg": 1952,
    "captions/openai-whisper.json": 14,
    "captions/openai-whisper-words.json": 278,
    "captions/whisper-cpp-full.json": 22,
    "captions/whisper.tsv": 347,
    "captions/podcast-voices.vtt": 66,
    "captions/podcast-bare-seconds.vtt": 2121,
    "captions/podcast-transcript.json": 5287,
    "captions/podcast-transcript-words.json": 2442,
    "captions/documentary.dfxp.xml": 11711 - 143,
    "captions/chapters.vtt": 28,
    "speakers/whisperx-council-1.json": 273,
    "speakers/whisperx-council-2.json": 696,
    "speakers/aws-transcribe-speakers.json": 354,
}
TURNS_AND_SPEAKERS = {
    "captions/podcast-voices.vtt": (2, 2),
    "captions/podcast-transcript.json": (34, 5),
    "captions/podcast-transcript-words.json": (7, 2),
    "speakers/cnn-0507-04-ip.01.html": (121, 23),
    "speakers/cnn-1604-10-ip.01.html": (122, 17),
    "speakers/zoom-demo.transcript.vtt": (25, 5),
    "speakers/zoom-demo.cc.vtt": (1, 0),
    "speakers/teams-workshop.vtt": (7, 2),
    "speakers/whisperx-council-1.json": (3, 2),
    "speakers/whisperx-council-2.json": (20, 4),
    "speakers/aws-transcribe-speakers.json": (7, 3),
    "speakers/otter-ladybug-62.txt": (141, 5),
    "speakers/otter-ladybug-64.txt": (111, 4),
}
CHEVRONS = {
    "captions/tv-caps-chevrons.srt": (77, 29),
    "captions/newsscape-2008-segstart.txt": (84, 25),
    "captions/redhen-2015-excerpt.seg": (51, 1),
}
#: Valid cues, each of one word. The reader keeps the words of invalid cues too.
WPT_CUES = {
    "header-garbage": 1, "header-space": 1, "header-tab": 1, "header-timings": 1, "newlines": 4,
    "ids": 5, "arrows": 6, "whitespace-chars": 3, "settings-multiple": 2, "stylesheets": 2,
    "regions-id": 4, "regions-old": 2, "timings-omitted-hours": 3, "timings-negative": 4,
    "timings-60": 2, "timings-too-short": 2, "timings-too-long": 2,
}  # fmt: skip


def read(name):
    (transcript,) = formats.read_all(SHARED / "formats" / name)
    return transcript


@pytest.mark.parametrize("name", WORDS)
def test_words(name):
    transcript = read(name)
    assert (len(words(transcript)), transcript.warnings) == (WORDS[name], ())


@pytest.mark.parametrize("name", TURNS_AND_SPEAKERS)
def test_turns_and_speakers(name):
    transcript = read(name)
    found = len(transcript.turn_starts()) + 1, len(set(speakers(transcript)) - {None})
    assert found == TURNS_AND_SPEAKERS[name]


@pytest.mark.parametrize("name", CHEVRONS)
def test_chevrons(name):
    marks = [sentence.story_mark for sentence in read(name).sentences if sentence.turn_mark]
    assert (marks.count(False), marks.count(True)) == CHEVRONS[name]


@pytest.mark.parametrize("name", WPT_CUES)
def test_web_platform_tests(name):
    found = words(read(f"captions/wpt/{name}.vtt"))
    assert len([word for word in found if word != "invalid"]) == WPT_CUES[name]


@pytest.mark.parametrize(
    "name",
    [
        "captions/wpt/signature-bom.vtt",
        "captions/wpt/signature-no-newline.vtt",
        "captions/wpt/signature-space.vtt",
        "captions/wpt/signature-timings.vtt",
        "captions/wpt/timings-eof.vtt",
        "speakers/pyannote-sample.rttm",
    ],
)
def test_files_with_no_words(name):
    with pytest.raises(InputError, match="no words"):
        read(name)


def test_timed_lines():
    for path in (SHARED / "formats/broadcast").glob("20*.md"):
        lines = path.read_text().splitlines()
        spoken = " ".join(line.partition("* :")[2] for line in lines)
        assert words(read(path)) == spoken.split()


def test_podcast_chapters_hide_one():
    data = (SHARED / "formats/captions/podcast-chapters.json").read_bytes()
    labelled = formats.apply_chapters(read("captions/documentary.dfxp.xml"), data, "chapters")
    assert (len(labelled.titles), labelled.kinds.count("break")) == (11, 1)
