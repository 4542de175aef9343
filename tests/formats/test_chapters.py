import json

import pytest

from storyseam import formats
from storyseam.errors import InputError
from tests.formats.samples import read, vtt

SHOW = vtt([(0, 9, "Hello."), (10, 19, "Rain fell."), (20, 29, "It stopped."), (30, 39, "We won.")])
PODCAST = [
    {"startTime": 11, "title": "Rain; hail"},
    {"startTime": 28, "title": "Sport"},
]
CHAPTERS = {
    "show.chapters.vtt": vtt([(11, 28, "Rain; hail"), (28, 39, "Sport")]),
    "show.chapters.json": json.dumps({"version": "1.2.0", "chapters": PODCAST}),
    "show.chapters.txt": "This week:\n0:11 Rain; hail\n0:28 - Sport\n\nSubscribe!",
    "show.ffmetadata": ";FFMETADATA1\ntitle=Show\n"
    "[CHAPTER]\nTIMEBASE=1/1000\nSTART=11000\nEND=28000\n"
    "title=Rain\\; hail\n[CHAPTER]\nSTART=28000000000\nEND=39000000000\ntitle=Sport\n"
    "[STREAM]\ntitle=Audio\n",
}


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapters_beside_a_transcript_are_its_labels(name, tmp_path):
    (tmp_path / "show.vtt").write_text(SHOW)
    (tmp_path / name).write_text(CHAPTERS[name])
    (transcript,) = formats.read_labelled(tmp_path / "show.vtt")
    assert transcript.story_starts() == [1, 3]
    assert transcript.titles == (None, "Rain; hail", "Sport")
    assert formats.read_all(tmp_path / "show.vtt")[0].story_starts() == []


def test_a_hidden_chapter_is_a_break():
    chapters = json.dumps({"chapters": [*PODCAST, {"startTime": 20, "toc": False}]})
    transcript = formats.apply_chapters(read(SHOW), chapters.encode(), "c.json")
    assert transcript.story_starts() == [1, 2, 3]
    assert transcript.kinds == ("opening", "story", "break", "story")
    assert transcript.titles == (None, "Rain; hail", None, "Sport")


def test_a_streams_title_is_no_chapters():
    chapters = b";FFMETADATA1\n[CHAPTER]\nSTART=0\nEND=9\n[STREAM]\ntitle=Audio\n"
    assert formats.apply_chapters(read(SHOW), chapters, "c.ffmetadata").titles == (None,)


def test_names():
    names = formats.chapters_names("gs://a.b/show.v2.vtt.gz")
    assert names[0] == "gs://a.b/show.v2.chapters.json"
    assert all(map(formats.is_chapters_name, names))
    assert not formats.is_chapters_name("gs://a.b/show.v2.vtt")


def test_a_chapter_after_the_end_is_reported():
    transcript = formats.apply_chapters(read(SHOW), b"0:00 All\n9:00 Late", "c.txt")
    assert (transcript.titles, len(transcript.warnings)) == (("All",), 1)


def test_chapters_need_times():
    with pytest.raises(InputError, match=r"c\.txt: show has no times"):
        formats.apply_chapters(read("Hello."), b"0:00 All", "c.txt")


def test_a_tdt2_stream_and_its_boundary_table(tmp_path):
    tokens = "".join(f"<W recid={n + 1} Bsec={n} Dur=1> WORD\n" for n in range(30))
    for path, text in {
        "as1/x.as1": f"<DOCSET type=ASRTEXT>\n<X Bsec=0 Dur=0 Conf=NA>\n{tokens}</DOCSET>",
        "as1_bnd/x.as1_bnd": "<BOUNDSET>\n<BOUNDARY docno=A doctype=NEWS Brecid=1 Erecid=20>\n"
        "<BOUNDARY docno=B doctype=NEWS>\n"
        "<BOUNDARY docno=C doctype=MISCELLANEOUS Brecid=21 Erecid=30>",
    }.items():
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_text(text)
    (transcript,) = formats.read_labelled(tmp_path / "as1/x.as1")
    assert [(s.start, s.end) for s in transcript.sentences] == [(0, 10), (10, 20), (20, 30)]
    assert (transcript.story_starts(), transcript.titles) == ([2], ("A", None))
