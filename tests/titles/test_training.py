"""Teaching the titler a house style, and the networks that it learns with."""

import json

import keras
import numpy as np
import pytest
from apache_beam.io.filesystems import FileSystems
from click.testing import CliRunner

import storyseam
from storyseam.cli import main
from storyseam.components.packaging.onnx_titler import titler_graphs
from storyseam.components.titles.whole_phrases import Node, Tree
from storyseam.keras_models.titler import GrammarNetwork, assign, phrase_network, term_network
from storyseam.pipelines.config import read_tree
from storyseam.pipelines.titler import run_titler
from storyseam.pipelines.titler_config import TitlerConfig, parse_titler_config
from storyseam.titles import grammar, networks, weights
from storyseam.titles.grammar import Form
from tests.pipeline.runs import DATA
from tests.shared_data import REPOSITORY

PROGRAMME = REPOSITORY / "examples/programme.txt"


def run(config, *changes):
    return CliRunner().invoke(main, ["run", str(config), *(f"--set={each}" for each in changes)])


def test_a_team_teaches_its_style(tmp_path):
    """This house writes two words, with capitals."""
    for split in ("train", "validation"):
        records = [json.loads(line) for line in open(DATA[split][0])]  # noqa: PTH123, SIM115
        for record in records:
            record["titles"] = [
                title and " ".join([w for w in title.title().split() if len(w) > 4][:2])
                for title in record["titles"]
            ]
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    data = {split: str(tmp_path / f"{split}.jsonl") for split in ("train", "validation")}
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"task": "titles", "root": str(tmp_path), "data": data}))

    done = run(config, "style.epochs=2")
    assert done.exit_code == 0, done.output
    assert "ROUGE-1 before" in done.output
    arguments = ["segment", str(PROGRAMME), "--format=json", f"--titler={tmp_path / 'titler'}"]
    result = json.loads(CliRunner().invoke(main, arguments).stdout)
    bundled = storyseam.load().segment(storyseam.read(PROGRAMME)).stories
    taught = [story["title"] for story in result["stories"] if story["kind"] == "story"]
    usual = [story.title for story in bundled if story.kind == "story"]
    assert result["models"]["titles"].startswith("titler/")
    assert all(not word.islower() for title in taught for word in title.split() if len(word) > 4)
    assert len(" ".join(taught).split()) < 0.8 * len(" ".join(usual).split())

    stored = (tmp_path / "titler/style.npz").read_bytes()
    untaught = run(config, "start_from=null", "style.epochs=1", "style.learning_rate=1e-9")
    assert (untaught.exit_code, "Not stored" in untaught.output) == (3, True)
    assert (tmp_path / "titler/style.npz").read_bytes() == stored


def test_the_grammars_graphs_agree_with_keras():
    random = np.random.default_rng(0)
    network = GrammarNetwork(random.normal(size=(30, 4)).astype("f4"), np.arange(30) % 3, 8)
    rows, shapes, marks = (random.integers(size, size=20) for size in (30, 5, 7))
    spans = {"firsts": np.array([0, 3, 9]), "lasts": np.array([4, 3, 19])}
    inputs = {"rows": rows, "shapes": shapes, "marks": marks, "kept": np.arange(20)} | spans
    network(inputs)
    network.set_weights([random.normal(0, 0.2, each.shape) for each in network.get_weights()])
    expected, arrays = network(inputs), network.arrays()
    states, tags = grammar.read_words(arrays, rows, shapes, marks)
    assert tags == pytest.approx(np.array(keras.ops.sigmoid(expected["tags"])), abs=0.01)
    assert (
        pytest.approx(np.array(keras.ops.softmax(expected["forms"]))[:, :-1], abs=0.01)
        == grammar.forms(arrays, states, **spans).T
    )


def test_the_styles_graphs_agree_with_keras():
    random, learned = np.random.default_rng(0), weights.load()
    arrays, rows = {**learned.grammar, **learned.style}, random.integers(20_000, size=50)
    terms, phrases = (
        random.normal(size=(50, len(arrays[f"{name}_features/kernel"]))).astype("f4")
        for name in ("term", "phrase")
    )
    vectors = grammar.word_vectors(arrays, np.arange(len(arrays["vectors"])))
    for network, inputs, found in [
        (
            term_network(terms.shape[1], vectors),
            [terms, rows],
            networks.run("terms", arrays, features=terms.T, rows=rows)["salience"],
        ),
        (
            phrase_network(phrases.shape[1]),
            [phrases],
            networks.run("phrases", arrays, features=phrases)["merit"],
        ),
    ]:
        assign(network, arrays)
        assert found == pytest.approx(np.array(keras.ops.sigmoid(network(inputs)))[:, 0], abs=1e-5)


def test_the_titlers_graphs_are_up_to_date():
    """If not, run ``python -m storyseam.components.packaging.graph_files``."""
    for network, graph in titler_graphs().items():
        assert graph == networks.graph_path(network).read_bytes()


def test_whole_phrases_are_read_off_a_tree():
    parse = "The/DT/det/1 flood/NN/nsubj/2 closed/VBD/ROOT/2 the/DT/det/5 main/JJ/amod/5"
    fields = [each.split("/") for each in f"{parse} airport/NN/dobj/2 ././punct/2".split()]
    tree = Tree([Node(0, *names, int(head), "") for *names, head in fields])
    found = {
        (" ".join(each[0] for each in fields[first : last + 1]), form)
        for first, last, form, _ in tree.phrases()
        if last < 6
    }
    assert found == {
        ("flood", Form.NOUN),
        ("main airport", Form.NOUN),
        ("flood closed the main airport", Form.CLAUSE),
    }


def test_the_bundled_titler_learns_from_open_train_splits():
    config = parse_titler_config(read_tree(str(REPOSITORY / "pipelines/configs/titler.yaml")), "")
    restricted = ("tv_cap", "reuters2", "reuters*", "planet", "gnad", "wikinews_", "scotus", "swda")
    for pattern in config.data.train + config.grammar.train:
        assert pattern.endswith("train.jsonl.gz")
        assert not any(name in pattern for name in restricted)


def test_a_stores_key_reaches_the_store_and_no_record(tmp_path, monkeypatch):
    monkeypatch.setattr(FileSystems, "_pipeline_options", None)
    data = {"train": str(tmp_path / "absent.jsonl")}
    tree = {"task": "titles", "root": str(tmp_path), "data": data}
    config = parse_titler_config(tree | {"beam": ["--s3_secret_access_key=abc"]}, "config.yaml")
    assert config.model_dump(mode="json")["beam"] == ["--s3_secret_access_key=hidden"]
    with pytest.raises(storyseam.InputError, match="absent"):
        run_titler(config)
    assert FileSystems._pipeline_options.get_all_options()["s3_secret_access_key"] == "abc"


def test_the_docs_list_every_key():
    page = (REPOSITORY / "docs/titles.md").read_text()
    keys = [*(TitlerConfig.model_fields.keys() - {"style", "grammar"})]
    for section in ("style", "grammar"):
        fields = TitlerConfig.model_fields[section].annotation.model_fields
        keys += [f"{section}.{key}" for key in fields]
    assert [key for key in keys if f"`{key}`" not in page] == []
