"""The Beam stages, one at a time."""

import gzip
import json
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import tensorflow as tf

from storyseam import bundled, storage
from storyseam.components.artifacts import Corpus, Examples, Programmes, Topics, Vectors, Vocabulary
from storyseam.components.data.beam import random_for
from storyseam.components.data.clauses import ClauseCutter
from storyseam.components.data.passage import Passage, Unpunctuator
from storyseam.components.data.records import read_records
from storyseam.components.data.shuffling import fill_programmes
from storyseam.components.data.sources import find_sources
from storyseam.components.examples import examples
from storyseam.components.ingest import ingest
from storyseam.components.programmes import programmes
from storyseam.components.settings.data import Data, Mixing
from storyseam.components.topics import topics
from storyseam.errors import InputError
from storyseam.formats.corpus import from_record
from storyseam.text.tokenizer import TextPreparation, Tokenizer
from tests.formats.samples import vtt
from tests.pipeline import runs

WORKERS = ["--direct_num_workers=3", "--direct_running_mode=in_memory"]


def ingested(folder, task="stories", max_rejects=0.5, **data):
    corpus = Corpus(str(folder / "out"))
    sources = find_sources(Data(**{"validation": runs.DATA["validation"]} | data))
    ingest(corpus, sources, task, 0.3, max_rejects, [])
    return corpus


def kept(corpus, split="train"):
    return list(storage.read_json_lines(corpus.shards(split)))


def test_bad_records_are_kept_with_their_reasons(tmp_path):
    bad = [
        '{"id": "cut", "sent',
        {"id": "none"},
        {"id": "bare", "sentences": [{"text": "Hello."}]},
        {"id": "half", "sentences": [{"text": "A.", "story": 0}, {"text": "B."}]},
    ]
    path = runs.write_lines(tmp_path / "news/train.jsonl", [*runs.records(), "", *bad])
    corpus = ingested(tmp_path, train=[path])
    assert len(kept(corpus)) == corpus.statistics()["train"]["news"]["transcripts"] == 6
    rejects = [json.loads(line) for line in Path(corpus / "rejects.jsonl").read_text().splitlines()]
    assert {reject["file"] for reject in rejects} == {path}
    assert bad[0] in {reject.get("record") for reject in rejects}
    reasons = sorted(reject["reason"] for reject in rejects)
    expected = ["1 of its 2 sentences", "no sentence has", "not JSON", "sentences must be"]
    assert [*map(str.startswith, reasons, expected)] == [True] * 4

    with pytest.raises(InputError, match=r"4 of 12 records are bad.*rejects\.jsonl"):
        ingested(tmp_path / "strict", train=[path], max_rejects=0.1)


@pytest.mark.parametrize("name", ["transcript", "captions"])
def test_one_of_a_few_transcripts_is_held_out_when_the_draw_takes_none_or_all(tmp_path, name):
    assert (random_for("validation", name).random() < 0.3) == (name == "transcript")
    path = runs.write_lines(tmp_path / "five.jsonl", [r | {"id": name} for r in runs.records()[:5]])
    corpus = ingested(tmp_path, train=[path], validation=[])
    assert (len(kept(corpus)), len(kept(corpus, "validation"))) == (4, 1)


def test_one_transcript_is_too_few(tmp_path):
    path = runs.write_lines(tmp_path / "one.jsonl", runs.records()[:1])
    with pytest.raises(InputError, match="at least two"):
        ingested(tmp_path, train=[path], validation=[])


def test_every_kind_of_file_gives_its_transcripts(tmp_path):
    first, second, third, *_ = runs.records()
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(json.dumps(first).encode()))
    (tmp_path / "b.jsonl").write_text(json.dumps(second) + "\r\n", "utf-8-sig")
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([third]), tmp_path / "c.parquet")
    (tmp_path / "d.vtt").write_text(vtt([(0, 4, "Floods are here."), (5, 9, "Now to sport.")]))
    (tmp_path / "d.chapters.vtt").write_text(vtt([(0, 5, "Floods"), (5, 9, "Sport")]))
    found = {r["id"]: r for r in kept(ingested(tmp_path, train=[f"{tmp_path}/*.*"], max_rejects=0))}
    for record in (first, second, third):
        assert found[record["id"]]["sentences"] == record["sentences"]
    assert from_record(found["d"]).story_starts() == [1]
    assert found["d"]["titles"] == ["Floods", "Sport"]


def test_a_cnn_page_is_labelled_by_its_names(tmp_path):
    lines = ["ANA RUIZ, CNN ANCHOR: Hello.", "RUIZ: Over to you.", "BEN OKE, REPORTER: Thanks."]
    (tmp_path / "ip.html").write_text(
        f'<html><p class="cnnBodyText">{"<br>".join(lines)}</p></html>'
    )
    (record,) = kept(ingested(tmp_path, "speakers", train=[f"{tmp_path}/ip.html"]))
    labelled = [(sentence["text"], sentence["speaker"]) for sentence in record["sentences"]]
    (_, first), (_, second), (_, third) = labelled
    assert [text for text, _ in labelled] == ["Hello.", "Over to you.", "Thanks."]
    assert first == second != third


def test_without_validation_whole_episodes_are_set_aside_by_id(tmp_path):
    episodes = [{"id": f"e{n}", "sentences": [{"text": "Hi.", "story": 0}]} for n in range(200)]
    held_out = []
    for name, lines in (("all", episodes), ("some", episodes[100:][::-1])):
        path = runs.write_lines(tmp_path / name / "train.jsonl", lines)
        corpus = ingested(tmp_path / name, train=[path], validation=[])
        held_out.append({record["id"] for record in kept(corpus, "validation")})
    assert 40 < len(held_out[0]) < 80
    assert held_out[1] == held_out[0] & {episode["id"] for episode in episodes[100:]}


def test_sources_that_cannot_be_right_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"data\.train: no file matches"):
        find_sources(Data(train=[f"{tmp_path}/*.jsonl"]))
    with pytest.raises(InputError, match=r"in both data\.train and data\.test"):
        find_sources(Data(train=[f"{runs.SAMPLE}/*.jsonl"], test=runs.DATA["test"]))


def test_the_vocabulary_is_of_training_stems_without_stop_words(report):
    table = runs.artifact(report, "vocabulary", Vocabulary).preparation().table
    tokenizer = Tokenizer(TextPreparation("words", {}))
    train = {w for r in runs.records() for s in r["sentences"] for w in tokenizer.words(s["text"])}
    assert table.keys() <= train
    assert table["year"] == table["years"] != table["council"]
    assert not table.keys() & {"the", "and", "."}


def test_loose_stories_are_joined_for_scoring(tmp_path):
    loose = [{"id": f"s{n}", "sentences": [{"text": "word " * 10, "story": 0}]} for n in range(12)]
    test = [runs.write_lines(tmp_path / "loose/test.jsonl", loose), *runs.DATA["test"]]
    held_out = Programmes(str(tmp_path / "held"))
    programmes(held_out, ingested(tmp_path, train=runs.DATA["train"], test=test), "stories", 40, [])
    found = list(held_out.transcripts("test"))
    joined = [transcript for corpus, transcript in found if corpus == "pseudo_programmes"]
    assert [transcript.story_starts() for transcript in joined] == [[1, 2, 3]] * 3
    assert len(found) == 5


def test_programmes_come_near_their_length():
    assert list(fill_programmes([4, 4, 3, 30, 5, 9, 1], int, 10)) == [[4, 4, 3], [30], [5, 9], [1]]


@pytest.mark.slow
def test_the_same_seed_gives_the_same_records_with_any_workers(report, tmp_path):
    corpus = runs.artifact(report, "ingest", Corpus)
    words = runs.artifact(report, "vocabulary", Vocabulary)
    held_out = runs.artifact(report, "programmes", Programmes)

    def prepared(name, seed, options):
        clusters, output = Topics(f"{tmp_path}/{name}-topics"), Examples(f"{tmp_path}/{name}")
        topics(clusters, corpus, words, 8, 30, seed, options)
        mixing = Mixing(programme_words=900, shuffles=3)
        examples(output, corpus, held_out, words, clusters, "stories", mixing, seed, options)
        shards = tf.io.gfile.glob(output.shards("train"))
        assert len(shards) == 4
        return sorted(tf.data.TFRecordDataset(shards).as_numpy_iterator())

    one = prepared("one", 1, [])
    assert prepared("three", 1, WORKERS) == one != prepared("other", 2, [])
    assert len(set(one)) == len(one)  # Each shuffle differs.
    sentences = sum(int(r["lengths"]) for r in read_records(f"{tmp_path}/one/train-*"))
    assert sentences == 3 * corpus.statistics()["train"]["corpus"]["sentences"]


@pytest.mark.parametrize("separator", [1, None])
def test_clauses_keep_every_token_and_turn_and_go_on_in_one_voice(separator):
    table = {"sep": 1, ",": 2, "word": 3, "and": 4, "000": 5}
    sentence = [4, 3, 2, 3, 4, 3, 2, 5, 2, *[1] * bool(separator)]
    ids, sizes = np.array(sentence * 4, np.int32), np.full(4, len(sentence), np.int32)
    labels, voices = np.array([0, 1, 0, 1], np.int32), np.array([0, 1, 1, 0], np.int32)
    passage = Passage(ids, sizes, np.full(4, 5), labels, voices, np.tile([2.0, -1], (4, 1)))
    in_clauses = ClauseCutter(TextPreparation("pieces", table, separator=separator))
    places = set()
    for seed in range(20):
        cut = in_clauses(passage, np.random.default_rng(seed))
        assert cut.ids[cut.ids > 1].tolist() == ids[ids > 1].tolist()
        assert cut.sizes.sum() == len(cut.ids)
        assert (cut.ids[np.cumsum(cut.sizes) - 1] == 1).all() == bool(separator)
        spoken = cut.sizes - bool(separator)
        starts = np.cumsum(spoken) - spoken
        assert starts[cut.labels > 0].tolist() == [9, 27]
        assert cut.voices.tolist() == voices[starts // 9].tolist()
        assert cut.evidence.tolist() == [[0 if start % 9 else 2, -1] for start in starts]
        places |= set(starts % 9)
    assert places == {0, 3, 4}  # After a comma and before "and", but not within a number.


@pytest.mark.slow
def test_a_share_of_clauses_adds_sentences_to_the_records_and_no_turns(tmp_path):
    corpus = ingested(tmp_path, "speakers", train=runs.DATA["train"])
    held_out, pieces = Programmes(f"{tmp_path}/held-out"), Vectors(str(bundled.VECTORS))
    programmes(held_out, corpus, "speakers", 900, [])

    def totals(share):
        output, mixing = Examples(f"{tmp_path}/{share}"), Mixing(shuffles=1, clause_share=share)
        examples(output, corpus, held_out, pieces, None, "speakers", mixing, 1, [])
        records = read_records(output.shards("train")).as_numpy_iterator()
        return np.sum([(record["lengths"], record["labels"].sum()) for record in records], axis=0)

    (sentences, turns), (clauses, same_turns) = totals(0), totals(1)
    assert clauses > 1.1 * sentences
    assert same_turns == turns > 0


def test_bare_records_keep_every_word_and_boundary():
    table = {"sep": 1, ".": 2, "word": 3, "##s": 4}
    sentence = [3, 4, *[3] * 24, 2, 1]
    ids, sizes = np.array(sentence * 8, np.int32), np.full(8, len(sentence), np.int32)
    labels = np.array([1, 0, 0, 1, 0, 0, 1, 0], np.int32)
    passage = Passage(ids, sizes, np.full(8, 25), labels, labels, np.zeros((8, 2)))
    unpunctuate = Unpunctuator(TextPreparation("pieces", table, separator=1))
    for seed in range(20):
        bare = unpunctuate(passage, np.random.default_rng(seed))
        assert bare.ids[bare.ids > 1].tolist() == ids[ids > 2].tolist()
        assert (bare.ids[np.cumsum(bare.sizes) - 1] == 1).all()
        moved = (np.cumsum(bare.words) - bare.words)[bare.labels > 0]
        assert np.abs(moved[1:] - [75, 150]).max() <= 6
        assert (bare.evidence == -1).all()
