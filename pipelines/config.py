"""A run's config: YAML, then ``--set``, over the defaults of its model."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml
from pydantic import (
    BaseModel,
    Field,
    SerializeAsAny,
    ValidationError,
    field_serializer,
    field_validator,
)

from storyseam import bundled
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.components.settings import Section
from storyseam.components.settings.data import Data, Distillation, Mixing, Text
from storyseam.components.settings.gate import Gate
from storyseam.components.settings.training import Decoding, Training
from storyseam.errors import InputError
from storyseam.keras_models.base import ModelSettings
from storyseam.keras_models.registry import model_classes
from storyseam.scorer import Task
from storyseam.text.language_tags import language_code

_SECRET_FLAG = re.compile(r"--\w*(?:secret|token|password|access_key|connection_string)\w*")
_NAME = r"^[A-Za-z0-9][\w.-]*$"
_SWEPT = ("model", "training", "examples", "text", "decoder", "seed")
_FINE_TUNING = {
    "examples": {"shuffles": 8, "whole_share": 0.5, "story_sentences": None},
    "training": {"epochs": 8, "optimizer": "adam", "learning_rate": 0.001, "batch_size": 4},
}

Tree = dict[str, Any]


class RunConfig(Section):
    """The keys that every task has."""

    format_version: Literal[1] = Field(1, description="Of this file.")
    root: str = Field(min_length=1, description="Gets the artifacts, mlflow.db and the model.")
    data: Data
    seed: int = Field(0, ge=0, lt=2**32, description="Decides every shuffle and first weight.")
    experiment: str = Field("storyseam", min_length=1, description="The MLflow experiment.")
    beam: list[str] = Field([], description="Beam's options, as in [--direct_num_workers=2].")
    bundle: str | None = Field(None, description="Also store the model here, as bundled ones are.")

    @field_serializer("beam", when_used="json")
    def _without_secrets(self, flags: list[str]) -> list[str]:
        """The config goes to MLflow, into reports, and into every served version."""
        shown = []
        for before, flag in zip(["", *flags], flags, strict=False):
            name, equals, _ = flag.partition("=")
            if _SECRET_FLAG.fullmatch(before) and not flag.startswith("--"):
                shown.append("hidden")
            else:
                shown.append(f"{name}=hidden" if equals and _SECRET_FLAG.fullmatch(name) else flag)
        return shown

    @field_validator("root", "bundle")
    @classmethod
    def _absolute(cls, path: str | None) -> str | None:
        return path and absolute(path)

    @field_validator("data")
    @classmethod
    def _absolute_data(cls, data: Data) -> Data:
        splits = ("train", "validation", "test")
        return data.model_copy(update={s: [*map(absolute, getattr(data, s))] for s in splits})


class Config(RunConfig):
    task: Task = Field(description="stories or speakers.")
    name: str = Field(pattern=_NAME, description="The model's name in results and in MLflow.")
    language: str | None = Field(
        None, description="BCP 47 code of the transcripts that state none. null: detect each one's."
    )
    start_from: Literal["fast", "accurate", "multilingual"] | None = Field(
        None, description="Fine-tune this bundled model. null: train from nothing."
    )
    model: SerializeAsAny[ModelSettings]
    training: Training = Training()
    examples: Mixing = Mixing()
    text: Text = Text()
    vectors: Distillation = Distillation()
    decoder: Decoding = Decoding()
    gate: Gate = Gate()
    sweep: dict[str, list[Any]] = Field(
        {}, description="Try every combination, as in {training.learning_rate: [0.001, 0.003]}."
    )

    @property
    def registered_model(self) -> str:
        return f"{self.name}-{self.task}"

    @field_validator("language")
    @classmethod
    def _check_language(cls, language: str | None) -> str | None:
        if language is not None and not language_code(language):
            raise ValueError("give a BCP 47 code, such as de or pt-BR")
        return language_code(language)

    @field_validator("sweep")
    @classmethod
    def _check_sweep(cls, sweep: dict[str, list[Any]]) -> dict[str, list[Any]]:
        for key, values in sweep.items():
            if key.partition(".")[0] not in _SWEPT or not values:
                raise ValueError(f"{key} must lie under {', '.join(_SWEPT)}, and have values")
        return sweep


class Trial(NamedTuple):
    """One combination of a sweep."""

    swept: dict[str, Any]
    config: Config


def absolute(path: str) -> str:
    """Workers and later runs have other working folders."""
    return path.rstrip("/") if "://" in path else os.path.abspath(Path(path).expanduser())  # noqa: PTH100


def read_tree(path: str, assignments: Sequence[str] = ()) -> Tree:
    try:
        tree = yaml.load(Path(path).read_bytes(), _UniqueKeyLoader)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. `storyseam init DIR` writes a config."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(tree, dict):
        raise InputError(f"{path}: a config is YAML with the keys task, root and data.")
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            equals = ""
        if not equals:
            raise InputError(f"--set {assignment}: write key=value, with the value in YAML.")
        tree = with_value(tree, key.strip(), value)
    return tree


def with_value(tree: Tree, dotted_key: str, value: Any) -> Tree:
    key, dot, rest = dotted_key.partition(".")
    section = tree.get(key)
    return tree | {
        key: with_value(section if isinstance(section, dict) else {}, rest, value) if dot else value
    }


def parse_config(tree: Tree, source: str) -> Config:
    """``source`` names the config in errors."""
    # A heading with nothing under it is null in YAML.
    tree = {key: value for key, value in tree.items() if value is not None}
    task, start, model = tree.get("task"), tree.get("start_from"), tree.get("model", {})
    if task not in ("stories", "speakers"):
        raise InputError(
            f"{source}: task must be stories or speakers (or, for `run`, titles), but is "
            f"{task or 'missing'}."
        )
    model = model if isinstance(model, dict) else {"name": model}
    if tree.get("language") is False:  # So YAML reads Norwegian's code.
        tree["language"] = "no"
    inherited: Tree = {}
    if (start, task) == (bundled.MULTILINGUAL, "speakers"):
        raise InputError(f"{source}: {start} finds only stories. Leave out start_from.")
    if start in bundled.NAMES:
        inherited = StoredModel(str(bundled.folder(start, task))).description()["model"]
    name = str(model.get("name", inherited.get("name", "fast")))
    classes = {key: kind for key, kind in model_classes().items() if task in kind.tasks}
    if name not in classes:
        raise InputError(f"{source}: model.name is {name}, but {task} has {', '.join(classes)}.")

    defaults = {"name": name} | classes[name].recipe(task)
    if inherited.get("name") == name:
        defaults = _merged(defaults, _FINE_TUNING | {"name": f"{start}-tuned"})
    if inherited and inherited.keys() <= classes[name].model_fields.keys():
        defaults = _merged(defaults, {"model": inherited | {"name": name}})
    tree = _merged(defaults, tree | {"model": model})
    settings = validated(classes[name], tree["model"], source, ("model",))
    if inherited and not settings.can_start_from(inherited):
        raise InputError(
            f"{source}: start_from is {start}, whose weights do not fit this model. "
            "Leave out start_from, or the model section."
        )
    config = validated(Config, tree | {"model": settings}, source, ())
    if task != "speakers" and config.examples.clause_share:
        raise InputError(f"{source}: examples.clause_share is for task: speakers. Leave it out.")
    if settings.target == "topics" and config.examples.bare_share:
        raise InputError(f"{source}: {name} reads no punctuation. Leave out examples.bare_share.")
    if settings.text != "pieces" and (config.bundle or config.vectors.train):
        raise InputError(f"{source}: bundle and vectors are for fast and accurate, not {name}.")
    if config.examples.teacher and (task, settings.target) != ("stories", "gaps"):
        raise InputError(f"{source}: examples.teacher is for fast and accurate, on stories.")
    if config.training.keep_start and (task, start) != ("stories", "fast"):
        raise InputError(f"{source}: training.keep_start needs stories, and start_from: fast.")
    if config.examples.unlabelled and not config.examples.teacher:
        raise InputError(f"{source}: examples.unlabelled needs examples.teacher to label them.")
    if inherited and config.vectors.train:
        raise InputError(f"{source}: {start} needs the bundled vectors. Leave out vectors.train.")
    if start and config.vectors.pieces not in (None, bundled.pieces_of(start, task)):
        raise InputError(f"{source}: {start} reads other pieces. Leave out vectors.pieces.")
    return config


def parse_trials(tree: Tree, source: str) -> tuple[Config, list[Trial]]:
    """The config, and each trial of its sweep. Without a sweep, there are none."""
    config, trials = parse_config(tree, source), []
    for values in product(*config.sweep.values()) if config.sweep else ():
        swept, changed = dict(zip(config.sweep, values, strict=True)), tree
        for key, value in swept.items():
            changed = with_value(changed, key, value)
        trials.append(Trial(swept, parse_config(changed, source)))
    return config, trials


def flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping) and value:
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _merged(base: Tree, over: Tree) -> Tree:
    both = (k for k in over if isinstance(over[k], dict) and isinstance(base.get(k), dict))
    return base | over | {key: _merged(base[key], over[key]) for key in both}


def validated(kind: Any, tree: Tree, source: str, prefix: tuple[str, ...]) -> Any:
    try:
        return kind.model_validate(tree)
    except ValidationError as error:
        problems = (_explain(kind, problem, prefix) for problem in error.errors())
        raise InputError(f"{source}: {' '.join(problems)}") from None


def _explain(kind: Any, problem: Any, prefix: tuple[str, ...]) -> str:
    key = ".".join(map(str, (*prefix, *problem["loc"])))
    if problem["type"] == "missing":
        return f"{key} is missing."
    if problem["type"] != "extra_forbidden":
        return f"{key} is {problem['input']!r}: {problem['msg'].removeprefix('Value error, ')}."
    section: type[BaseModel] = kind
    for part in problem["loc"][:-1]:
        section = kind.model_fields[part].annotation
    known = list(section.model_fields)
    close = difflib.get_close_matches(problem["loc"][-1], known, 1)
    hint = f"Did you mean {close[0]}?" if close else f"The keys there are {', '.join(known)}."
    return f"{key} is an unknown key. {hint}"


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML would let a second ``training:`` replace the first in silence."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value} is given twice", key.start_mark
                )
        return super().construct_mapping(node, deep)
