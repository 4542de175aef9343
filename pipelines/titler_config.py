"""The config of a run with ``task: titles``. docs/titles.md lists its keys."""

from typing import Literal

from pydantic import Field

from storyseam.components.titles.settings import Grammar, Style
from storyseam.errors import InputError
from storyseam.pipelines.config import RunConfig, Tree, validated


class TitlerConfig(RunConfig):
    task: Literal["titles"]
    start_from: Literal["fast"] | None = Field(
        "fast", description="Fine-tune the bundled titler. null: learn a style from nothing."
    )
    style: Style = Style()
    grammar: Grammar = Grammar()
    tolerance: float = Field(
        0.01, ge=0, description="Most validation ROUGE-1 that a titler may lose against the last."
    )


def parse_titler_config(tree: Tree, source: str) -> TitlerConfig:
    """``source`` names the config in errors."""
    # A heading with nothing under it is null in YAML.
    tree = {key: value for key, value in tree.items() if value is not None or key == "start_from"}
    config = validated(TitlerConfig, tree, source, ())
    if config.start_from and config.grammar.train:
        raise InputError(f"{source}: a new grammar needs a new style. Set start_from: null.")
    return config
