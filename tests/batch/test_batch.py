import gzip
import json
import os
import shutil
import signal
import time

import psutil
import pyarrow.parquet as pq
import pytest

import storyseam
from storyseam import bundled
from storyseam.batch import pieces, settings
from tests.batch.archives import (
    EXAMPLES,
    MANY,
    batch,
    contents,
    lines_of,
    results,
    start_batch,
    summary,
    without_nulls,
)
from tests.titles.test_titler import KEY, endpoint, text_of, titled  # noqa: F401

#: The process that is stopped (0 is the command, 1 a worker), the signal, and the exit status.
STOPS = [(0, signal.SIGKILL, -signal.SIGKILL), (0, signal.SIGINT, 130), (1, signal.SIGKILL, 2)]
CORPUS = (EXAMPLES / "corpus/train.jsonl").read_bytes()


@pytest.fixture
def archive(tmp_path):
    """Eight transcripts, and three things that are none."""
    folder = tmp_path / "archive [2026]"
    (folder / "radio").mkdir(parents=True)
    shutil.copy(EXAMPLES / "programme.vtt", folder / "radio")
    shutil.copy(EXAMPLES / "programme.txt", folder)
    (folder / "corpus.jsonl.gz").write_bytes(gzip.compress(b'{"id": \n' + CORPUS))
    (folder / "empty.srt").touch()
    (folder / "sound.mp3").write_bytes(bytes(range(256)))
    return folder


def test_every_input_is_a_result_or_a_reject(archive, output):
    assert (
        "Inputs: 11 (0 done before). Results: 8. Rejects: 3." in batch(archive, "-o", output).stdout
    )
    rejects = lines_of(output / "rejects.jsonl")
    places = [(reject["source"].rpartition("/")[2], reject["line"]) for reject in rejects]
    assert places == [("corpus.jsonl.gz", 1), ("empty.srt", None), ("sound.mp3", None)]
    assert "empty" in rejects[1]["reason"]
    assert len(results(output)) == 8


def test_a_result_is_what_segment_gives(archive, output):
    path = archive / "radio/programme.vtt"
    batch(path, "-o", output, "--stories", 3, "--no-turns")
    alone = storyseam.load().segment(storyseam.read(path), stories=3, turns=False).to_dict()
    (record,) = results(output)
    assert record.pop("transcript_id").startswith("programme-")
    assert record == json.loads(json.dumps(alone)) | {"source": str(path), "warnings": []}


def test_parquet_holds_all_that_json_lines_do(archive, output, tmp_path):
    batch(archive, "-o", output)
    batch(archive, "-o", tmp_path / "tables", "--format", "parquet")
    rows = pq.read_table(tmp_path / "tables/results").to_pylist()
    rows.sort(key=lambda row: (row["source"], row["id"]))
    assert without_nulls(rows) == without_nulls(results(output))


def test_only_new_and_edited_work_is_done(archive, output):
    batch(archive, "-o", output)
    dates = {path: path.stat().st_mtime_ns for path in output.glob("results/*")}
    (archive / "late.txt").write_text("The bridge is open again.")
    batch(archive, "-o", output)
    assert (summary(output)["skipped"], summary(output)["results"]) == (11, 9)
    assert dates == {path: path.stat().st_mtime_ns for path in dates}

    before = (archive / "late.txt").stat()
    (archive / "late.txt").write_text("The bridge is shut again.")
    os.utime(archive / "late.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    batch(archive, "-o", output)
    (late,) = (record for record in results(output) if record["id"] == "late")
    assert (summary(output)["skipped"], late["sentences"][0]["text"][14:18]) == (11, "shut")


def test_other_options_or_lost_results_mean_new_work(archive, output):
    batch(archive, "-o", output)
    batch(archive, "-o", output, "--no-turns")
    assert summary(output)["skipped"] == 0
    assert [record["turns"] for record in results(output)] == [[]] * 8
    shutil.rmtree(output / "results")
    batch(archive, "-o", output, "--no-turns")
    assert len(results(output)) == 8


def test_any_file_of_a_bundled_model_decides_whether_work_is_done_again(tmp_path, monkeypatch):
    (tmp_path / "fast").mkdir()
    monkeypatch.setattr(bundled, "ROOT", tmp_path)
    digests = set()
    for content in (b"one", b"two"):
        (tmp_path / "fast/network.onnx").write_bytes(content)
        digests |= {settings._digest("fast"), settings._digest("accurate")}
    assert len(digests) == 4


@pytest.mark.parametrize("flags", [[], ["--runner=FnApiRunner"]])
def test_ctrl_c_inside_a_step_is_no_failure(archive, output, monkeypatch, flags):
    monkeypatch.setattr(pieces, "survey", lambda _: signal.raise_signal(signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = batch(archive, "-o", output, *flags)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert (result.exit_code, result.stderr) == (130, "")


def test_a_narrower_pattern_deletes_nothing(archive, output):
    batch(archive, "-o", output)
    refused = batch(archive / "radio", "-o", output)
    assert (refused.exit_code, len(results(output))) == (2, 8)
    assert "not among the inputs" in refused.stderr


def test_anothers_files_are_left_alone(archive, output):
    (output / "results").mkdir(parents=True)
    (output / "results/mine.txt").write_text("Mine.")
    assert "is not from storyseam batch" in batch(archive, "-o", output).stderr


def test_an_output_inside_the_archive_is_no_input(archive):
    for _ in range(2):
        batch(archive, "-o", archive / "segmented")
        assert summary(archive / "segmented")["inputs"] == 11


def test_a_corpus_is_read_in_pieces_up_to_where_it_breaks_off(tmp_path, output, monkeypatch):
    monkeypatch.setattr(pieces, "SMALLEST_PIECE_BYTES", 1000)
    path = tmp_path / "cut.jsonl.gz"
    path.write_bytes(gzip.compress(CORPUS)[:-200])
    assert len(list(pieces.survey(str(path)))) == 6
    batch(path, "-o", output)
    ids = [json.loads(line)["id"] for line in CORPUS.splitlines()]
    assert [record["id"] for record in results(output)] == sorted(ids[:5])
    assert [reject["line"] for reject in lines_of(output / "rejects.jsonl")] == [6]


def test_a_titler_titles_and_what_it_leaves_undone_is_counted(bulletins, output, endpoint):  # noqa: F811
    batch(bulletins, "-o", output)
    endpoint.answer = lambda request: titled("" if "bridge" in text_of(request) else "Open again")
    done = batch(bulletins, "-o", output, "--titler", endpoint.url, "--titler-model=small")
    assert done.stderr.startswith("Warning: 2 stories got no usable title")
    found = [
        (r["stories"][0]["title"] == "Open again", len(r["warnings"])) for r in results(output)
    ]
    assert found == [(False, 1), (False, 1), (True, 0), (True, 0)]
    assert {record["models"]["titles"] for record in results(output)} == {"small"}
    assert not any(KEY.encode() in path.read_bytes() for path in output.rglob("*.*"))


@pytest.mark.parametrize(("victim", "number", "status"), STOPS)
def test_a_killed_batch_resumes(many, expected, output, victim, number, status):
    with start_batch(many, "-o", output, "--processes=2") as process:
        while not any(output.glob("_state/receipts/*")):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.005)
        parent = psutil.Process(process.pid)
        [parent, *parent.children()][victim].send_signal(number)
        printed = process.stdout.read()  # It ends only when every worker has.
    assert (process.returncode, len(printed.splitlines())) == (status, victim)
    assert not (output / "summary.json").exists()
    printed = batch(many, "-o", output).output
    assert 0 < summary(output)["skipped"] < summary(output)["results"] == MANY
    # What is left is packed anew, so the parts may differ, but not their lines.
    lines, usual = (b"".join(files.values()).splitlines() for files in (contents(output), expected))
    assert sorted(lines) == sorted(usual)
    assert len(printed.splitlines()) == 2  # The counts and the rejects' place, and no noise.


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--runner=Nothing"], "Beam has no Nothing"),
        (["--no-trns"], "--no-trns is no option"),
        (["--runner=DaskRunner"], "needs a scheduler"),
        (["--model", "nowhere"], "no such model"),
        (["missing/*.vtt"], "no file matches"),
        (["--append", "--prune"], "Choose one"),
        (["--table=turns", "--no-turns"], "would be empty"),
    ],
)
def test_a_mistake_gets_one_message(archive, output, arguments, message):
    result = batch(archive, *arguments, "-o", output)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr
