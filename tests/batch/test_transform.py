"""``Segment`` in a job of the user's own, on the local runner."""

import json

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.runners.dask.dask_runner import DaskRunner
from apache_beam.typehints.schemas import schema_from_element_type

import storyseam
from examples import beam_job
from storyseam.beam import Segment
from tests.batch.archives import EXAMPLES, without_nulls

CAPTIONS = EXAMPLES / "programme.vtt"


def run(elements, transform, folder):
    """The results and rejects, after a shuffle and Beam's own Parquet sink, given no schema."""
    with beam.Pipeline(runner="FnApiRunner") as pipeline:
        segmented = pipeline | beam.Create(elements) | transform
        for name, rows in segmented._asdict().items():
            assert schema_from_element_type(rows.element_type).fields
            shuffled = rows | f"Shuffle {name}" >> beam.Reshuffle()
            _ = shuffled | name >> beam.io.WriteToParquet(f"{folder}/{name}/part")
    return [pq.read_table(folder / name).to_pylist() for name in segmented._fields]


def test_every_kind_of_element_gives_what_segment_gives(tmp_path):
    transcript = storyseam.read(CAPTIONS)
    elements = [transcript, CAPTIONS, str(CAPTIONS), ("programme", CAPTIONS.read_text())]
    results, rejects = run(elements, Segment(stories=3), tmp_path)
    alone = json.loads(json.dumps(storyseam.load().segment(transcript, stories=3).to_dict()))
    assert sorted(row.pop("source") for row in results) == [str(CAPTIONS)] * 2 + ["programme"] * 2
    assert without_nulls(results) == [without_nulls(alone) | {"warnings": []}] * 4
    assert rejects == []


def test_a_titler_is_used_and_named(tmp_path):
    transform = Segment(titler=lambda text, language: text.upper())
    (row,), _ = run([("a", "Roads are open")], transform, tmp_path)
    assert (row["stories"][0]["title"], row["models"]["titles"]) == ("ROADS ARE OPEN", "<lambda>")


def test_bad_elements_are_rejects_and_cost_no_others(tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text('{"id": "kept", "sentences": [{"text": "Hello."}]}\n\n{"id": \n')
    elements = [str(corpus), "/no/such.vtt", ("blank", " "), ("null", None), ("said", ["Hi."])]
    results, rejects = run(elements, Segment(storyseam.load(), turns=False), tmp_path)
    assert sorted(row["id"] for row in results) == ["kept", "said"]
    places = {(row["source"], row["line"]) for row in rejects}
    assert places == {(str(corpus), 3), ("/no/such.vtt", None), ("blank", None), ("null", None)}
    assert not any("storyseam failed" in row["reason"] for row in rejects)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"model": "nowhere"}, storyseam.ModelError),
        ({"model": "fast", "server": "grpc://127.0.0.1:8500"}, storyseam.InputError),
        ({"sensitivity": 2}, storyseam.InputError),
        ({"input_format": "mp3"}, storyseam.InputError),
        ({"storys": 2}, TypeError),
    ],
)
def test_a_mistake_shows_before_the_job_starts(arguments, error):
    with pytest.raises(error):
        Segment(**arguments)


def test_dask_is_refused():
    with pytest.raises(storyseam.InputError, match="two outputs"):
        _ = beam.Pipeline(DaskRunner()) | beam.Create(["a.vtt"]) | Segment()


def test_the_example_job_runs(tmp_path):
    beam_job.main(f"{EXAMPLES}/*.vtt", str(tmp_path), "--runner=FnApiRunner")
    rows = pq.read_table(next(tmp_path.glob("stories*"))).to_pylist()
    assert len(rows) > 1 and all(len(row["text"].split()) >= 100 for row in rows)
