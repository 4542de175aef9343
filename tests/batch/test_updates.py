"""A second run, on an archive that has moved, shrunk or grown."""

import json
import shutil

import pytest

from storyseam.segmenter import Segmenter
from tests.batch.archives import batch, lines_of, published, results, summary, write_bulletin


@pytest.fixture
def done(bulletins, output):
    assert batch(bulletins, "-o", output).exit_code == 0
    return results(output)


@pytest.fixture
def segmented(done, monkeypatch):
    """The ids of the transcripts that reach the model from now on."""
    seen, segment = [], Segmenter.segment

    def watched(self, transcript, **options):
        seen.append(transcript.id)
        return segment(self, transcript, **options)

    monkeypatch.setattr(Segmenter, "segment", watched)
    return seen


def test_a_moved_archive_is_not_redone(bulletins, output, done, segmented):
    moved = bulletins.rename(bulletins.with_name("moved"))
    run = batch(moved, "-o", output)
    assert (run.stderr, segmented, summary(output)["skipped"]) == ("", [], 4)
    assert results(output) == [
        record | {"source": record["source"].replace(str(bulletins), str(moved))} for record in done
    ]


def test_a_deletion_is_reported_and_costs_no_other_result(bulletins, output, done, segmented):
    (bulletins / "a/news.txt").unlink()
    (bulletins / "c.txt").write_text("")
    run = batch(bulletins, "-o", output)
    assert run.stderr.splitlines()[:2] == [
        f"Deleted 1 result of {bulletins}/a/news.txt, which is no longer an input.",
        f"Deleted 1 result of {bulletins}/c.txt, which no longer gives them.",
    ]
    assert (results(output), segmented, summary(output)["deleted"]) == ([done[1], done[3]], [], 2)


@pytest.mark.parametrize("flag", ["--input-format=whisper", "--stories=50"])
def test_options_that_reject_everything_delete_nothing(bulletins, output, done, flag):
    before = published(output)
    refused = batch(bulletins, "-o", output, flag)
    assert (refused.exit_code, published(output)) == (2, before)
    assert "would lose 4 of its 4 results" in refused.stderr and "--prune" in refused.stderr
    assert "4 done before" in batch(bulletins, "-o", output).stdout
    assert published(output).keys() == before.keys()


def test_losing_most_results_takes_prune(bulletins, output, done, segmented):
    for name in ("a/news", "b/news", "c"):
        (bulletins / f"{name}.txt").unlink()
    write_bulletin(bulletins / "e.txt", "airport")
    refused = batch(bulletins, "-o", output)
    assert (refused.exit_code, results(output), segmented) == (2, done, [])
    assert "--prune" in refused.stderr and "--append" in refused.stderr
    pruned = batch(bulletins, "-o", output, "--prune")
    assert pruned.stderr.count("Deleted 1 result") == 3
    assert [record["id"] for record in results(output)] == ["d", "e"]


def test_append_leaves_every_earlier_result_alone(bulletins, output, done):
    before = {path: path.read_bytes() for path in output.glob("results/*")}
    shutil.rmtree(bulletins / "a")
    write_bulletin(bulletins / "today/news.txt", "bridge")
    write_bulletin(bulletins / "c.txt", "tunnel")
    for _ in range(2):
        run = batch(
            bulletins / "today", bulletins / "c.txt", "-o", output, "--append", "--no-turns"
        )
        assert (run.exit_code, run.stderr) == (0, "")
        assert before.items() <= published(output).items()
        assert len({record["transcript_id"] for record in results(output)}) == 6
        assert len(results(output)) == summary(output)["results"] == 6
    assert (
        "add --format jsonl"
        in batch(bulletins, "-o", output, "--append", "--format=parquet").stderr
    )


def test_append_takes_only_the_new_lines_of_a_corpus(tmp_path, output):
    corpus = tmp_path / "log.jsonl"
    for name in ("first", "second", "second"):
        with corpus.open("a") as file:
            print(json.dumps({"id": name, "sentences": [{"text": "Hello."}]}), file=file)
        batch(corpus, "-o", output, "--append")
    appended = sorted(record["transcript_id"] for record in results(output))
    assert [name.partition("-")[0] for name in appended] == ["first", "second", "second"]
    batch(corpus, "-o", output)
    assert sorted(record["transcript_id"] for record in results(output)) == appended


def test_append_tries_a_reject_again_with_other_options(bulletins, output):
    batch(bulletins, "-o", output, "--append", "--input-format=whisper")
    assert len(lines_of(output / "rejects.jsonl")) == 4
    batch(bulletins, "-o", output, "--append")
    assert len(results(output)) == 4
