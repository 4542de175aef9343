"""``storyseam segment`` with the default model. No test depends on where the model cuts."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from storyseam.cli import main
from storyseam.cli.output import Inputs, writing
from storyseam.writers import FORMATS
from tests.writers.ffmpeg import chapters_in_audio, needs_ffmpeg
from tests.writers.results import bulletin

LINES = [
    "Floods have closed the valley road.",
    "The river rose two metres overnight.",
    "Engineers will inspect the bridge today.",
    "The council has passed its budget.",
    "Taxes will rise by three per cent.",
    "Libraries are to stay open.",
    "In football, the town won the cup.",
    "The winning goal came in the last minute.",
    "A parade is planned for Sunday.",
]
CUES = [{"text": line, "start": i * 20, "end": i * 20 + 19} for i, line in enumerate(LINES)]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("show.json").write_text(json.dumps({"text": " ".join(LINES), "segments": CUES}))
    Path("notes.txt").write_text(" ".join(LINES))


def segment(*arguments, input=None):
    return CliRunner().invoke(main, ["segment", *arguments], input, catch_exceptions=False)


def refusal(*arguments):
    run = segment(*arguments)
    assert (run.exit_code, run.stdout) == (2, "")
    return run.stderr


def write_corpus(*ids):
    records = (json.dumps({"id": id, "sentences": CUES}) + "\n" for id in ids)
    Path("corpus.jsonl").write_text("".join(records))
    return "corpus.jsonl"


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_prints_a_table():
    run = segment("show.json", "--stories", "3")
    assert (run.exit_code, run.stderr) == (0, "")
    assert run.stdout.startswith("show: 3 stories, ")
    assert len(run.stdout.splitlines()) == 6


def test_reads_standard_input_and_leaves_out_turns():
    run = segment("-", "--format", "json", "--no-turns", input=" ".join(LINES))
    result = json.loads(run.stdout)
    assert [sentence["text"] for sentence in result["sentences"]] == LINES
    assert result["turns"] == []


@needs_ffmpeg
def test_whisper_json_becomes_chapters_that_ffprobe_reads_from_audio():
    assert segment("show.json", "--stories", "3", "-o", "show.ffmetadata").exit_code == 0
    stories = json.loads(segment("show.json", "--stories=3", "--format=json").stdout)["stories"]
    found = chapters_in_audio(Path("show.ffmetadata"), seconds=179)
    assert len(found) == 3
    assert [(start, title) for start, _, title in found] == [
        (story["start"], story["title"]) for story in stories
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_the_extension_chooses_the_format(name):
    output = Path("out" + FORMATS[name].extensions[0])
    assert segment("show.json", "-o", str(output)).exit_code == 0
    assert output.read_bytes() == segment("show.json", "--format", name).stdout_bytes


def test_good_files_are_done_despite_bad_ones():
    Path("empty.txt").touch()
    run = segment("gone.vtt", "show.json", "empty.txt", "notes.txt", "--format=csv", "--stories=2")
    assert run.exit_code == 2
    ids = [row["id"] for row in csv.DictReader(io.StringIO(run.stdout))]
    assert ids == ["show", "show", "notes", "notes"]
    gone, empty = run.stderr.splitlines()
    assert gone.startswith("Error: gone.vtt")
    assert empty.startswith("Error: empty.txt")


def test_a_file_without_times_does_not_stop_the_others():
    message = refusal("notes.txt", "show.json", "--format", "vtt", "-o", "out/")
    assert message.startswith("Error: notes.txt: chapters need times")
    assert names("out") == ["show.vtt"]


def test_a_readers_warning_goes_to_standard_error():
    cues = ["00:00:01,000 --> 00:00:04,000", "00:00:xx,000 --> ?", "00:00:09,000 --> 00:00:12,000"]
    Path("a.srt").write_text("".join(f"{i + 1}\n{c}\n{LINES[i]}\n\n" for i, c in enumerate(cues)))
    run = segment("a.srt", "--format", "json")
    assert run.exit_code == 0
    assert run.stderr.startswith("Warning: a.srt: ")
    assert json.loads(run.stdout)["id"] == "a"


def test_a_writers_warning_goes_to_standard_error():
    run = segment("show.json", "--format", "youtube", "--stories", "1")
    assert run.exit_code == 0
    assert run.stderr.startswith("Warning: show.json: YouTube shows chapters only if")
    assert len(run.stdout.splitlines()) == 1


def test_several_transcripts_need_a_folder_in_a_format_that_holds_one():
    assert "-o DIR/" in refusal("show.json", "notes.txt", "--format", "html")
    assert "-o DIR/" in refusal(write_corpus("a", "b"), "-o", "out.vtt")
    assert not Path("out.vtt").exists()


def test_every_id_gets_its_own_file_inside_the_folder():
    corpus = write_corpus("a", "A", "a", "a~2", "../up", "é" * 300)
    assert segment(corpus, "--format", "vtt", "-o", "out/new/").exit_code == 0
    stems = ["a", "A~2", "a~3", "a_2", "_._up", "é" * 100]
    assert names("out/new") == sorted(f"{stem}.vtt" for stem in stems)


def test_never_writes_over_an_input():
    before = Path("notes.txt").read_bytes()
    Path("soft.txt").symlink_to("notes.txt")
    Path("hard.txt").hardlink_to("notes.txt")
    for output in ["notes.txt", "soft.txt", "hard.txt", "."]:
        assert "is an input" in refusal("notes.txt", "-o", output)
    assert "is an input" in refusal(
        "show.json", "--format=html", "--media=notes.txt", "-onotes.txt"
    )
    with Path("notes.txt").open() as stdin:
        command = [sys.executable, "-m", "storyseam", "segment", "-", "-o", "notes.txt"]
        assert b"is an input" in subprocess.run(command, stdin=stdin, capture_output=True).stderr
    assert Path("notes.txt").read_bytes() == before


def test_a_failed_or_interrupted_run_leaves_the_old_output():
    Path("out.vtt").write_text("old")
    refusal("notes.txt", "-o", "out.vtt")
    with pytest.raises(KeyboardInterrupt), writing("out.vtt", FORMATS["vtt"], Inputs([])) as write:
        write(bulletin(), "new")
        raise KeyboardInterrupt
    assert Path("out.vtt").read_text() == "old"
    assert names() == ["notes.txt", "out.vtt", "show.json"]


def test_an_output_keeps_its_link_and_its_permissions():
    Path("private.txt").touch(mode=0o600)
    Path("link.txt").symlink_to("private.txt")
    segment("show.json", "-o", "link.txt")
    assert Path("private.txt").read_text().startswith("show: ")
    assert Path("private.txt").stat().st_mode & 0o777 == 0o600


def test_writes_into_a_named_pipe():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        segment("show.json", "-o", "pipe")
        assert pipe.read().startswith("show: ")


def test_media_is_found_from_the_page():
    Path("my show #1.mp3").touch()
    segment("show.json", "--media", "my show #1.mp3", "--format", "html", "-o", "pages/")
    assert 'src="../my%20show%20%231.mp3"' in Path("pages/show.html").read_text()
    piped = segment("show.json", "--media", "my show #1.mp3", "--format", "html").stdout
    assert f'src="{Path("my show #1.mp3").resolve().as_uri()}"' in piped
    remote = segment("show.json", "--media=https://example.org/a.mp4?b&c", "--format=html").stdout
    assert '<video id="player" src="https://example.org/a.mp4?b&amp;c"' in remote


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o out.pdf", "Add --format"),
        ("-o gone/out.vtt", "there is no folder gone"),
        ("-o notes.txt/", "cannot write there"),
        (f"-o {'a' * 300}.vtt", "cannot write there"),
        ("--media notes.txt", "--media is for the page"),
        ("--media gone.mp3 --format html", "gone.mp3: no such file"),
        ("show.json --media notes.txt --format html -o out/", "Run once for each"),
        ("--sensitivity 2", "from 0 to 1"),
        ("--server-label stable", "--server-label needs --server"),
        ("--model fast --server unused", "exclude each other"),
        ("--header secret", "'Name: value'"),
        ("--timeout nan", "seconds above 0"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    assert message in refusal("show.json", *arguments.split())
