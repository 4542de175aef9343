"""The flat tables, as DuckDB reads them."""

import shutil

import duckdb
import pytest

from tests.batch.archives import EXAMPLES, batch, results, write_bulletin

COLUMNS = (
    "story_id transcript_id source index start end kind title summary keywords speakers text "
    "confidence language model processed_at"
)
INTERVIEW = """WEBVTT

00:01.000 --> 00:03.000
<v Ann>Is the bridge open?

00:03.000 --> 00:05.000
<v Ben>It opened this morning.

00:05.000 --> 00:07.000
<v Ann>That is good news.
"""


def query(output, statement):
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as database:
        for table in ("results", "stories", "turns"):
            if any(output.glob(f"{table}/*")):
                suffix = next(output.glob(f"{table}/*")).suffix
                database.sql(f"CREATE VIEW {table} AS FROM '{output}/{table}/*{suffix}'")
        return database.sql(statement).fetchall()


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_tables_have_a_row_for_each_story_and_turn(bulletins, output, form):
    shutil.copy(EXAMPLES / "programme.vtt", bulletins)
    (bulletins / "interview.vtt").write_text(INTERVIEW)
    batch(bulletins, "-o", output, "--format", form, "--table=stories", "--table=turns")
    types = {name: kind for name, kind, *_ in query(output, "DESCRIBE stories")}
    assert " ".join(types) == COLUMNS
    assert types["processed_at"].startswith("TIMESTAMP") and types["keywords"] == "VARCHAR[]"

    ((stories, turns),) = query(output, "SELECT sum(len(stories)), sum(len(turns)) FROM results")
    assert stories > 6
    assert query(output, "SELECT count(*), count(DISTINCT story_id) FROM stories") == [
        (stories,) * 2
    ]
    joined = "SELECT count(*), count(DISTINCT turn_id) FROM turns JOIN stories USING (story_id)"
    assert query(output, joined) == [(turns, turns)]
    same = """SELECT bool_and(title = results.stories[index + 1].title),
              count(DISTINCT transcript_id) FROM stories JOIN results USING (transcript_id)"""
    assert query(output, same) == [(True, 6)]
    interview = "SELECT start, \"end\", speakers, text FROM stories WHERE source LIKE '%interview%'"
    assert query(output, interview) == [
        (1, 7, ["Ann", "Ben"], "Is the bridge open? It opened this morning. That is good news.")
    ]


def test_ids_are_the_same_wherever_the_archive_lies(bulletins, tmp_path):
    copy = shutil.copytree(bulletins, tmp_path / "copy")
    ids = []
    for archive in (bulletins, copy):
        batch(archive, "-o", output := tmp_path / f"from-{archive.name}", "--table=stories")
        ids.append(query(output, "SELECT DISTINCT story_id FROM stories ORDER BY ALL"))
    assert ids[0] == ids[1] and len(ids[0]) == 4


def test_a_table_can_be_added_later_and_then_keeps_up(bulletins, output):
    batch(bulletins, "-o", output)
    assert "4 done before" in batch(bulletins, "-o", output, "--table=stories").stdout
    assert query(output, "SELECT count(*) FROM stories") == [(4,)]
    (bulletins / "c.txt").unlink()
    write_bulletin(bulletins / "e.txt", "airport")
    batch(bulletins, "-o", output)
    rows = query(output, "SELECT transcript_id FROM stories ORDER BY source")
    assert rows == [(record["transcript_id"],) for record in results(output)]
