import json
import warnings
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyseam.errors import InputError
from storyseam.transcript import Sentence
from storyseam.writers import chapters
from storyseam.writers.chapters import ChapterWarning
from tests.writers.ffmpeg import chapters_in_audio, needs_ffmpeg
from tests.writers.results import (
    AWKWARD,
    awkward,
    bulletin,
    programme,
    result_of,
    sentences,
    with_stories,
)

AWKWARD_CHAPTERS = [(i * 10, min(i * 10 + 10, 69), title) for i, title in enumerate(AWKWARD)]

READ_TRACK = """async (text) => {
  const track = Object.assign(document.createElement("track"), { kind: "chapters" });
  track.src = URL.createObjectURL(new Blob([text], { type: "text/vtt" }));
  document.body.appendChild(document.createElement("video")).append(track);
  track.track.mode = "hidden";
  await new Promise((onload, onerror) => Object.assign(track, { onload, onerror }));
  return [...track.track.cues].map((c) => [c.startTime, c.endTime, c.getCueAsHTML().textContent]);
}"""


def starting_at(starts, end):
    spoken = [Sentence("Words.", start, start) for start in starts[:-1]]
    spoken.append(Sentence("Words.", starts[-1], end))
    return result_of(spoken, {index: f"T{index}" for index in range(len(starts))})


@needs_ffmpeg
def test_ffprobe_reads_ffmetadata_back_from_audio(tmp_path):
    metadata = tmp_path / "show.ffmetadata"
    metadata.write_text(chapters.ffmetadata(awkward()), encoding="utf-8")
    found = chapters_in_audio(metadata, seconds=69)
    assert [(start, end, title.rstrip()) for start, end, title in found] == AWKWARD_CHAPTERS


def test_a_browsers_track_reads_webvtt(tab):
    def cues(result):
        return [tuple(cue) for cue in tab.evaluate(READ_TRACK, chapters.webvtt(result))]

    assert cues(awkward()) == AWKWARD_CHAPTERS
    assert cues(starting_at([59.9996, 360_000], 360_001.5)) == [
        (60, 360_000, "T0"),
        (360_000, 360_001.5, "T1"),
    ]
    assert cues(result_of(sentences(2), {0: "Two\n\nlines", 1: " "})) == [
        (0, 10, "Two lines"),
        (10, 19, "Story 2"),
    ]


def test_podcast_chapters():
    assert json.loads(chapters.podcast(awkward())) == {
        "version": "1.2.0",
        "chapters": [{"startTime": s, "endTime": e, "title": t} for s, e, t in AWKWARD_CHAPTERS],
    }


def test_a_break_is_hidden_from_a_podcasts_list():
    found = json.loads(chapters.podcast(programme()))["chapters"]
    assert [chapter.get("toc") for chapter in found] == [None, None, False, None, None]


def test_only_stories_folds_the_rest_into_a_neighbour():
    def folded(result):
        found = json.loads(chapters.podcast(result, only_stories=True))["chapters"]
        return [tuple(chapter.values()) for chapter in found]

    assert folded(programme()) == [(0, 90, "Floods"), (90, 149, "Budget")]
    with pytest.warns(ChapterWarning, match="all is one chapter"):
        assert folded(with_stories(bulletin(), kind=["opening"] * 3)) == [(0, 89, "Floods")]


def test_youtube_starts_at_zero_and_rounds_down():
    text = chapters.youtube(starting_at([4.2, 61.9, 3600], 3700))
    assert text == "0:00 T0\n1:01 T1\n1:00:00 T2\n"


def test_youtube_has_no_angle_brackets():
    result = result_of(sentences(6), {0: ">> Hello", 2: "a<b", 4: "End"})
    assert chapters.youtube(result) == "0:00 Hello\n0:20 a b\n0:40 End\n"


def test_youtube_drops_the_titles_of_short_stories_only():
    with pytest.warns(ChapterWarning, match="3 stories under YouTube's 10 seconds"):
        text = chapters.youtube(starting_at([0, 5, 60, 69.9, 120, 180], 185))
    assert text == "0:00 T1\n1:09 T3\n2:00 T4\n"


def test_youtube_warns_of_a_list_that_it_would_not_take():
    with pytest.warns(ChapterWarning, match="3 or more, and this list has 2"):
        chapters.youtube(starting_at([0, 60], 120))
    with pytest.warns(ChapterWarning, match="5,000 bytes"):
        chapters.youtube(result_of(sentences(3, 60), dict.fromkeys(range(3), "é" * 900)))


def test_a_story_without_a_later_start_joins_the_one_before():
    with pytest.warns(ChapterWarning, match="3 stories joined"):
        text = chapters.podcast(starting_at([1, 20, 20, None, 15, 30], None))
    found = [tuple(chapter.values()) for chapter in json.loads(text)["chapters"]]
    assert found == [(1, 20, "T0"), (20, 30, "T1"), (30, 30.001, "T5")]


@pytest.mark.parametrize(
    "render", [chapters.webvtt, chapters.podcast, chapters.youtube, chapters.ffmetadata]
)
def test_chapters_need_times(render):
    with pytest.raises(InputError, match="need times"):
        render(bulletin(seconds=None))


TIMES = st.floats(0, 100)


@settings(derandomize=True, deadline=None)
@given(first=TIMES, others=st.lists(st.none() | TIMES, max_size=8), end=st.none() | TIMES)
def test_any_times_give_valid_chapters(first, others, end):
    result = starting_at([first, *others], end)
    with warnings.catch_warnings(action="ignore", category=ChapterWarning):
        found = json.loads(chapters.podcast(result))["chapters"]
        lines = chapters.youtube(result).splitlines()
    assert all(chapter["startTime"] < chapter["endTime"] for chapter in found)
    assert all(one["endTime"] == two["startTime"] for one, two in pairwise(found))
    starts = [int(line[0]) * 60 + int(line[2:4]) for line in lines]
    assert starts[0] == 0
    assert all(two - one >= 10 for one, two in pairwise(starts))
