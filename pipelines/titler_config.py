"""The config of a run with ``task: titles``. docs/titles.md lists its keys."""

from typing import Literal

from pydantic import Field, field_validator

from storyseam.components.settings import Section
from storyseam.components.settings.data import Data
from storyseam.components.titles.settings import Grammar, Style
from storyseam.errors import InputError
from storyseam.pipelines.config import Tree, absolute, validated


class TitlerConfig(Section):
    format_version: Literal[1] = Field(1, description="Of this file.")
    task: Literal["titles"]
    root: str = Field(min_length=1, description="Gets the artifacts, mlflow.db and titler/.")
    data: Data
    start_from: Literal["fast"] | None = Field(
        "fast", description="Fine-tune the bundled titler. null: learn a style from nothing."
    )
    style: Style = Style()
    grammar: Grammar = Grammar()
    tolerance: float = Field(
        0.01, ge=0, description="Most validation ROUGE-1 that a titler may lose against the last."
    )
    seed: int = Field(0, ge=0, lt=2**32, description="Decides every draw and first weight.")
    experiment: str = Field("storyseam", min_length=1, description="The MLflow experiment.")
    beam: list[str] = Field([], description="Beam's options, as in [--direct_num_workers=2].")
    bundle: str | None = Field(None, description="Also store the titler in <bundle>/titles.")

    @field_validator("root", "bundle")
    @classmethod
    def _absolute(cls, path: str | None) -> str | None:
        return path and absolute(path)

    @field_validator("data")
    @classmethod
    def _absolute_data(cls, data: Data) -> Data:
        splits = ("train", "validation", "test")
        return data.model_copy(update={s: [*map(absolute, getattr(data, s))] for s in splits})


def parse_titler_config(tree: Tree, source: str) -> TitlerConfig:
    """``source`` names the config in errors."""
    # A heading with nothing under it is null in YAML.
    tree = {key: value for key, value in tree.items() if value is not None or key == "start_from"}
    config = validated(TitlerConfig, tree, source, ())
    if config.start_from and config.grammar.train:
        raise InputError(f"{source}: a new grammar needs a new style. Set start_from: null.")
    return config
