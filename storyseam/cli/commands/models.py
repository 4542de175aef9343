"""``storyseam models``"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from storyseam.cli.score_table import score_table
from storyseam.errors import InputError
from storyseam.writers.plain import printable

if TYPE_CHECKING:
    from storyseam.components.packaging.releases import Releases
    from storyseam.scorer import Task


def _of_a_root(function: Callable[..., Any]) -> Callable[..., Any]:
    task = click.option(
        "--task", type=click.Choice(["stories", "speakers"]), help="Needed if ROOT serves both."
    )
    return click.argument("root")(task(function))


@click.group("models")
def command() -> None:
    """The served versions under a run's ROOT, their lineage, and the way back.

    \b
    Example:
      storyseam models list runs/news
    """


@command.command("list")
@_of_a_root
def list_versions(root: str, task: "Task | None") -> None:
    """Every version, with its run and its mean validation F1.

    \b
    Example:
      storyseam models list runs/news
    """
    for name, releases in _releases(root, task).items():
        states = dict.fromkeys(releases.withdrawn(), "rolled back")
        states |= dict.fromkeys(releases.versions(), "kept") | {releases.versions()[-1]: "served"}
        for version, state in sorted(states.items()):
            lineage, origin = releases.lineage(version), "no lineage"
            if lineage:
                f1 = [scores["f1"] for scores in lineage["scores"]["validation"].values()]
                origin = f"run {lineage['run']}  validation F1 {sum(f1) / len(f1):.3f}"
            click.echo(printable(f"{name}/{version}  {state:11}  {origin}"))


@command.command("show")
@_of_a_root
@click.option("--version", type=int, help="Default: the one that is served.")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
def show(root: str, task: "Task | None", version: int | None, output_format: str) -> None:
    """A version's run, config, data fingerprint and scores.

    \b
    Example:
      storyseam models show runs/news --version 2
    """
    import yaml

    releases = _only(_releases(root, task), root)
    version = releases.versions()[-1] if version is None else version
    if not (lineage := releases.lineage(version)):
        raise InputError(
            f"{releases.folder(version)}: no pipeline pushed it, so it has no lineage."
        )
    if output_format == "json":
        click.echo(json.dumps(lineage))
        return
    keys = ("version", "run", "mlflow_run", "registered_model", "data_fingerprint", "config")
    click.echo(yaml.safe_dump({key: lineage[key] for key in keys}, sort_keys=False))
    click.echo(score_table(lineage))


@command.command("rollback")
@_of_a_root
def rollback(root: str, task: "Task | None") -> None:
    """Withdraw the served version. Servers, and MLflow's alias, go back to the one before.

    \b
    Example:
      storyseam models rollback runs/news
    """
    from storyseam.pipelines.promotion import roll_back

    withdrawn, served = roll_back(_only(_releases(root, task), root))
    click.echo(f"Withdrew version {withdrawn}. Version {served} is served.")


def _releases(root: str, task: "Task | None") -> dict["Task", "Releases"]:
    from storyseam.components.packaging.releases import Releases
    from storyseam.pipelines.config import absolute
    from storyseam.scorer import TASKS

    every = {name: Releases(absolute(root), name) for name in ([task] if task else TASKS)}
    if found := {name: releases for name, releases in every.items() if releases.versions()}:
        return found
    raise InputError(f"{root}: no version under serving/{task or '<task>'}. Give a config's root.")


def _only(found: dict["Task", "Releases"], root: str) -> "Releases":
    if len(found) > 1:
        raise InputError(f"{root} serves both tasks. Choose one with --task.")
    return next(iter(found.values()))
