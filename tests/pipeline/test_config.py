import json
import re

import pytest
import yaml
from click.testing import CliRunner
from pydantic import BaseModel

from storyseam.cli import main
from storyseam.errors import InputError
from storyseam.keras_models.registry import model_classes
from storyseam.pipelines.config import Config, flattened, parse_config, read_tree
from tests.pipeline import runs
from tests.shared_data import REPOSITORY

CONFIGS = REPOSITORY / "pipelines/configs"
MODEL_CONFIGS = sorted(set(CONFIGS.rglob("*.yaml")) - {CONFIGS / "titler.yaml"})
PAGE = (REPOSITORY / "docs/config.md").read_text()


@pytest.mark.parametrize("path", MODEL_CONFIGS, ids=lambda path: path.stem)
def test_every_config_is_valid_and_bundles_nothing_restricted(path):
    config = parse_config(read_tree(str(path)), path.name)
    assert all("train" in pattern for pattern in config.data.train + config.vectors.train)
    if config.bundle:
        sources = " ".join(config.data.train + config.vectors.train)
        assert not any(n in sources for n in ("tv_cap", "reuters2", "reuters*", "scotus", "swda"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"training__epoch": 3}, r"training\.epoch is an unknown key\. Did you mean epochs\?"),
        ({"model__unit": 3}, r"model\.unit is an unknown key"),
        ({"colour": "red"}, "colour is an unknown key"),
        ({"training__epochs": 0}, r"training\.epochs is 0"),
        ({"data": {}}, r"data\.train is missing"),
        ({"task": "story"}, "task must be stories or speakers"),
        ({"task": "speakers"}, "speakers has .*context_rnn"),
        ({"start_from": "fast"}, "do not fit"),
        ({"start_from": "fast", "model": {"units": 7}}, "do not fit"),
        ({"start_from": "quick"}, "start_from is 'quick'"),
        ({"sweep": {"root": ["a"]}}, "root must lie under"),
        ({"name": "it's"}, "name is"),
        ({"examples": {"clause_share": 0.1}}, "clause_share is for task: speakers"),
    ],
)
def test_a_mistake_is_named(changes, message):
    with pytest.raises(InputError, match=rf"^my\.yaml: .*{message}"):
        parse_config(runs.tree("runs", **changes), "my.yaml")


def test_a_config_reads_as_people_save_it(tmp_path):
    text = "task: stories\r\nroot: ~/runs\r\ndata:\r\n  train: a.jsonl\r\ntraining:\r\n"
    (tmp_path / "a.yaml").write_text(text, "utf-8-sig")
    tree = read_tree(str(tmp_path / "a.yaml"), ["training.learning_rate=1e-3", "seed=4"])
    config = parse_config(tree, "a.yaml")
    assert (config.training.learning_rate, config.seed, config.model.name) == (0.001, 4, "fast")
    assert "~" not in config.root


@pytest.mark.parametrize(
    ("text", "message"),
    [("seed: 1\nseed: 2", "seed is given twice"), ("a: [", "not valid YAML"), ("", "a config is")],
)
def test_a_broken_file_exits_2(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    result = CliRunner().invoke(main, ["run", str(tmp_path / "a.yaml")])
    assert result.exit_code == 2
    assert message in result.stderr


def test_init_writes_a_valid_config_and_replaces_nothing(tmp_path):
    folder = tmp_path / 'my "news": #1'
    assert CliRunner().invoke(main, ["init", str(folder)]).exit_code == 0
    config = parse_config(read_tree(str(folder / "config.yaml")), "config.yaml")
    assert config.data.train == [str(folder / "sample/train.jsonl")]
    (folder / "config.yaml").write_text("mine")
    assert CliRunner().invoke(main, ["init", str(folder)]).exit_code == 2
    assert (folder / "config.yaml").read_text() == "mine"


def test_the_docs_list_every_key():
    sections = [field.annotation for field in Config.model_fields.values()]
    sections = [kind for kind in sections if isinstance(kind, type) and issubclass(kind, BaseModel)]
    for section in (Config, *sections, *model_classes().values()):
        assert [key for key in section.model_fields if f"`{key}`" not in PAGE] == []


def defaults(**tree):
    config = parse_config(tree | {"root": "runs", "data": {"train": "a.jsonl"}}, "config.yaml")
    return config.model_dump(mode="json")


def documented(heading):
    """The keys and defaults of the table under a heading."""
    section = re.search(rf"^#+ {heading}\n(.*?)^#", PAGE, re.M | re.S)
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", section[1] if section else "", re.M)
    return {key: yaml.safe_load(value) for key, value in rows}


def test_the_docs_give_the_defaults_that_a_run_gets():
    plain = defaults(task="stories")
    tables = {f"`{key}`": value for key, value in plain.items() if isinstance(value, dict)}
    for name, kind in model_classes().items():
        tables[f"`{name}`"] = defaults(task=kind.tasks[0], model=name)["model"]
    for heading, values in (tables | {"Config": plain}).items():
        shown = documented(heading)
        assert shown == {key: values[key] for key in shown}, heading
    assert documented("`training`") == plain["training"]


def test_the_docs_give_the_defaults_that_differ():
    rows = re.findall(r"^\| (`{task.*) \| (.*) \|$", PAGE, re.M)
    assert len(rows) > 4
    for configs, shown in rows:
        for config in re.findall("`(.*?)`", configs):
            values = defaults(**yaml.safe_load(config))
            name = values["model"]["name"]
            model = defaults(task=model_classes()[name].tasks[0], model=name)["model"]
            model = values["model"] if values["start_from"] else model
            plain = dict(flattened(defaults(task="stories") | {"model": model}))
            differing = {k: v for k, v in flattened(values) if "." in k and plain.get(k) != v}
            cells = [f"`{key}: {json.dumps(value)}`" for key, value in differing.items()]
            assert shown == (", ".join(cells).replace('"', "") or "None"), config


def test_keys_among_beams_options_are_not_recorded():
    flags = ["--s3_secret_access_key=abc", "--s3_session_token", "d=ef", "--direct_num_workers=2"]
    config = parse_config(runs.tree("root", beam=flags), "config.yaml")
    recorded = ["--s3_secret_access_key=hidden", "--s3_session_token", "hidden", flags[-1]]
    assert (config.beam, config.model_dump(mode="json")["beam"]) == (flags, recorded)
