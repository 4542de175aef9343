"""With ``-o DIR/``, storyseam replaces its own output and nobody else's files.

release_output.tar.xz holds what release 0.1.0 wrote for its example, in every format.
"""

import json
import os
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import storyseam
from storyseam.cli import main
from storyseam.cli.output import Inputs, writing
from storyseam.errors import InputError
from storyseam.transcript import Sentence
from storyseam.writers import FORMATS, configured
from tests.writers.results import chinese, programme, result_of, sentences, with_stories

pytestmark = pytest.mark.filterwarnings("ignore::storyseam.writers.chapters.ChapterWarning")

BY_HAND = [(0, 30, "Welcome"), (30, 60, "Our guest"), (60, 90, "Goodbye")]
LINE = "The river rose two metres overnight and closed the valley road"


def cues(rows):
    def stamp(seconds):
        return f"00:{seconds // 60:02.0f}:{seconds % 60:06.3f}"

    timed = (f"\n{n}\n{stamp(a)} --> {stamp(b)}\n{c}\n" for n, (a, b, c) in enumerate(rows, 1))
    return "WEBVTT\n" + "".join(timed)


def podcast(rows, **extra):
    chapters = [{"startTime": a, "endTime": b, "title": c, **extra} for a, b, c in rows]
    return json.dumps({"version": "1.2.0", "chapters": chapters}, indent=2) + "\n"


def render(name, result, **options):
    return FORMATS[name].header + configured(name, **options).render(result)


@pytest.mark.parametrize("name", FORMATS)
def test_output_without_spaces_is_recognized(name):
    assert FORMATS[name].recognizes(render(name, chinese()), chinese())


def quoting(seconds=10.03):
    """Its titles are taken from its words, as the built-in titler's are."""
    titles = [f"This is sentence {first}" for first in range(0, 15, 3)]
    return with_stories(programme(seconds), title=titles)


OTHERS = [
    ("vtt", "WEBVTT\n\n00:00.000 --> 00:04.000\nThis is sentence 0.\n\n"),
    ("vtt", cues([(0, 3.5, LINE), (3.5, 7.25, LINE)])),
    ("vtt", cues([(0, 10.03, "This is sentence 0."), (10.03, 20.06, "This is sentence 1.")])),
    ("vtt", cues([(0, 3.5, "河水一夜之间上涨了两米"), (3.5, 6.25, "山谷的道路已经封闭")])),
    ("vtt", cues(BY_HAND)),
    ("json", json.dumps({"text": LINE, "segments": [], "language": "en"}) + "\n"),
    ("json", json.dumps({"format_version": 1, "id": "show", "sentences": [{"text": LINE}]}) + "\n"),
    ("json", "[" * 100_000 + "\n"),
    ("json", render("json", quoting()) * 2),
    ("text", f"{LINE}.\n"),
    ("text", render("text", quoting()) + "\nAsk Bea about the second.\n"),
    ("markdown", "# show\n\n## Notes\n\nMy notes on the show.\n"),
    ("markdown", "# show\n\n## 0:00 Welcome\n\nWe talk about floods.\n"),
    ("markdown", render("markdown", quoting()) + "\nSee [the map](map.html).\n"),
    ("csv", "start,end,text\r\n0,4,Hello\r\n"),
    ("csv", render("csv", quoting()).replace('"', "")),
    ("html", "<!doctype html>\n<title>show</title><p>Made with storyseam</p>\n"),
    ("podcast", podcast(BY_HAND)),
    ("podcast", podcast([(0.0, 30.5, "Floods")], img="floods.png")),
    ("podcast", '{"version": "1.2.0", "chapters": [1]}'),
    ("youtube", "".join(f"{a // 60}:{a % 60:02} {title}\n" for a, _, title in BY_HAND)),
    ("youtube", "0:00 This is\n0:45 Sentence 4\n"),
    ("youtube", render("youtube", quoting()) + "\nSubscribe!\n"),
    ("ffmetadata", ";FFMETADATA1\ntitle=Show\n" + render("ffmetadata", quoting())[13:]),
    ("ffmetadata", ";FFMETADATA1\n\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=9000\ntitle=Hi\n"),
    *((name, "Notes, in Windows-1252: café\n".encode("cp1252")) for name in FORMATS),
]


def write(folder, name, result):
    with writing(f"{folder}/", FORMATS[name], Inputs([])) as write_one:
        write_one(result, FORMATS[name].render(result))
    return folder / (result.id + FORMATS[name].extensions[0])


@pytest.mark.parametrize(("name", "text"), OTHERS, ids=[name for name, _ in OTHERS])
def test_another_file_stays(tmp_path, name, text):
    content = text if isinstance(text, bytes) else text.encode()
    # It was storyseam's once, and has been written over in place.
    path = write(tmp_path, name, quoting())
    path.write_bytes(content)
    with pytest.raises(InputError, match="stays as it is"):
        write(tmp_path, name, quoting())
    assert path.read_bytes() == content


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_knows_its_own_text_and_no_others(name):
    for result in (quoting(), quoting(seconds=10)):
        known_to = [
            each for each in FORMATS if FORMATS[each].recognizes(render(name, result), result)
        ]
        assert known_to == [name]


@pytest.mark.parametrize("name", ["text", "csv", "markdown"])
def test_output_without_times_or_with_only_stories_is_known(name):
    result = quoting(seconds=None)
    assert FORMATS[name].recognizes(render(name, result), result)
    assert FORMATS[name].recognizes(render(name, quoting(), only_stories=True), result)


@pytest.mark.parametrize("name", FORMATS)
def test_the_releases_output_is_replaced(tmp_path, name):
    with tarfile.open(Path(__file__).with_name("release_output.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    stored = json.loads((tmp_path / "programme.json").read_text())["sentences"]
    spoken = [Sentence(each["text"], each["start"], each["end"]) for each in stored]
    result = result_of(spoken, {0: "New"}, id="programme")
    assert write(tmp_path, name, result).read_bytes() == render(name, result).encode()


@pytest.mark.parametrize("name", FORMATS)
def test_yesterdays_programme_gives_way_whatever_its_titles(tmp_path, name):
    path = write(tmp_path, name, programme())
    if not (hasattr(os, "listxattr") and os.listxattr(path)):
        pytest.skip("no extended attributes here")
    today = result_of([replace(s, text=LINE) for s in sentences(4, 7)], {0: "Other"})
    assert write(tmp_path, name, today).read_bytes() == render(name, today).encode()


def test_the_command_keeps_the_captions_and_does_the_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = Path(storyseam.__file__).parent / "examples/programme.vtt"
    segments = [
        {"start": s.start, "end": s.end, "text": s.text} for s in storyseam.read(example).sentences
    ]
    for name in ("a.json", "b.json"):
        Path(name).write_text(json.dumps({"segments": segments}))
    Path("a.vtt").write_bytes(example.read_bytes())

    for stories in (4, 3):
        arguments = f"segment a.json b.json --no-turns --stories {stories} --format vtt -o ./"
        ran = CliRunner().invoke(main, arguments)
        assert (ran.exit_code, ran.stderr.count("Error")) == (2, 1)
        assert "a.vtt is not storyseam's own output" in ran.stderr
        assert Path("b.vtt").read_text().count("-->") == stories
    assert Path("a.vtt").read_bytes() == example.read_bytes()
    # A name that the user chose is theirs to write over.
    assert CliRunner().invoke(main, "segment a.json --no-turns -o a.vtt").exit_code == 0
    assert Path("a.vtt").read_bytes() != example.read_bytes()
