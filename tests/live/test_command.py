"""``storyseam live``, on pipes and on files that grow."""

import json
import signal
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

import storyseam
from storyseam.cli import live_input, main
from tests.live.feeds import (
    FILLER,
    PROGRAMME,
    WordScorer,
    all_events,
    of_kind,
    programme_captions,
    story_words,
)
from tests.writers.ffmpeg import needs_ffmpeg


def events_of(output):
    return [json.loads(line) for line in output.splitlines()]


def test_json_lines_give_the_events_of_the_python_stream():
    captions = programme_captions()[:40]
    lines = [json.dumps(dict(zip(("text", "start", "end"), c, strict=True))) for c in captions]
    lines.insert(5, "{broken")
    run = CliRunner().invoke(main, ["live", "--delay-words", "30"], input="\n".join(lines))
    assert (run.exit_code, run.stderr) == (
        0,
        "Warning: line 6 is skipped: its JSON is broken: '{broken'\n",
    )
    assert events_of(run.stdout) == all_events(storyseam.load().stream(delay_words=30), captions)


@needs_ffmpeg
@pytest.mark.parametrize("muxer", ["srt", "webvtt"])
def test_ffmpeg_feeds_it_every_word(monkeypatch, muxer):
    monkeypatch.setattr(storyseam, "load", lambda *_, **__: storyseam.Segmenter(WordScorer()))
    feed = subprocess.check_output(["ffmpeg", "-nostdin", "-i", PROGRAMME, "-f", muxer, "-"])
    run = CliRunner().invoke(main, ["live", "-"], input=feed)
    spoken = " ".join(text for text, *_ in programme_captions()).split()
    assert (story_words(events_of(run.stdout)), run.stderr) == (spoken, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.vtt"], "missing.vtt: No such file"),
        (["."], "Is a directory"),
        (["--delay-words", "0"], "delay_words is 0"),
        (["--encoding", "klingon"], "klingon"),
    ],
)
def test_a_mistake_gets_one_message(arguments, cause):
    run = CliRunner().invoke(main, ["live", *arguments])
    assert (run.exit_code, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert cause in run.stderr


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 0)])
def test_silence_brings_the_event_and_a_signal_closes_the_story(number, status):
    # Too few words follow the mark for anything but the silence to decide it.
    texts = [FILLER, FILLER, ">>> In other news, a ship has run aground."]
    lines = "".join(json.dumps({"text": text, "start": 0, "end": 0}) + "\n" for text in texts)
    command = [sys.executable, "-m", "storyseam", "live", "--no-turns", "--silence-seconds", "0.2"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--sensitivity", "1"], text=True, **pipes) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        process.stdin.write(lines)
        process.stdin.flush()
        first = json.loads(process.stdout.readline())
        process.send_signal(number)
        rest, warnings = process.stdout.read(), process.stderr.read()
        watchdog.cancel()
    words = " ".join(texts).replace(">>>", "").split()
    assert (first["event"], first["heard_words"]) == ("boundary", len(words))
    assert story_words(events_of(rest)) == words
    assert (process.returncode, warnings) == (status, "")


def test_a_followed_file_may_grow_be_rotated_and_be_emptied(tmp_path):
    path, stop = tmp_path / "feed", live_input.Stop()
    path.write_text("one")
    chunks = live_input.chunks(str(path), True, stop)

    def next_data():
        return next(data for data in chunks if data is not None)

    assert (next_data(), next(chunks)) == (b"one", None)
    with path.open("a") as file:
        file.write("two")
    path.rename(tmp_path / "feed.1")
    path.write_text("three")
    assert [next_data() for _ in range(3)] == [b"two", b"", b"three"]
    path.write_text("4")
    assert [next_data() for _ in range(2)] == [b"", b"4"]
    stop.signal = signal.SIGTERM
    assert list(chunks) == [b""]


@pytest.mark.parametrize("is_stopped", [False, True])
def test_no_word_is_lost_while_the_server_is_down(monkeypatch, is_stopped):
    scorer = WordScorer()
    scorer.is_down = True

    def sleep(stop, seconds):
        stop.signal, scorer.is_down = signal.SIGTERM if is_stopped else None, is_stopped

    monkeypatch.setattr(storyseam, "load", lambda *_, **__: storyseam.Segmenter(scorer))
    monkeypatch.setattr(live_input.Stop, "sleep", sleep)
    text = "\n".join([FILLER] * 5 + ["Elsewhere it rained."] + [FILLER] * 5)
    run = CliRunner().invoke(main, ["live"], input=text)
    assert "The server is down. Trying again in 1 s." in run.stderr
    assert story_words(events_of(run.stdout)) == text.split()
    assert len(of_kind(events_of(run.stdout), "boundary")) == (not is_stopped)
