"""``storyseam models``"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from storyseam.cli.commands.run import NOT_PUSHED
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
    """The served versions under a run's ROOT, their lineage, promotion and the way back.

    \b
    Example:
      storyseam models list runs/news
    """


@command.command("list")
@_of_a_root
def list_versions(root: str, task: "Task | None") -> None:
    """Every version, and any that waits for approval, with its run and mean validation F1.

    \b
    Example:
      storyseam models list runs/news
    """
    from storyseam.pipelines.reports import awaiting_approval

    rows = []
    for releases in _every(root, task):
        states = dict.fromkeys(releases.withdrawn(), "rolled back")
        states |= {v: "served" if v == releases.served() else "kept" for v in releases.versions()}
        for version, state in sorted(states.items()):
            rows.append((f"{releases.task}/{version}", state, releases.lineage(version)))
        rows += [(name, "waiting", report) for name, report in awaiting_approval(releases)]
    if not rows:
        raise _nothing_served(root, task)
    for name, state, lineage in rows:
        origin = "no lineage"
        if lineage:
            f1 = [scores["f1"] for scores in lineage["scores"]["validation"].values()]
            origin = f"run {lineage['run']}  validation F1 {sum(f1) / len(f1):.3f}"
        click.echo(printable(f"{name}  {state:11}  {origin}"))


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

    releases = _only(root, task)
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

    withdrawn, served = roll_back(_only(root, task))
    click.echo(f"Withdrew version {withdrawn}. Version {served} is served.")


@command.command("promote")
@_of_a_root
@click.argument("version")
def promote(root: str, task: "Task | None", version: str) -> None:
    """Serve a registered or withdrawn VERSION, if a server can run it. Its scores do not count.

    VERSION is a number, or in full stories/2 (as in ROOT), models:/NAME/3 (as in MLflow) or a run's
    name. It is pushed under a new number. The exit status is 3 when it fails the serving check.

    \b
    Example:
      storyseam models promote runs/news 2
    """
    from storyseam.pipelines import promotion
    from storyseam.pipelines.reports import reports_of

    every = _every(root, task)
    if not any(each.versions() or any(reports_of(each.root, each.task)) for each in every):
        raise _nothing_served(root, task)
    pushed, outcome = promotion.promote(every[0].root, version, task)
    click.echo(printable(outcome))
    if pushed is None:
        raise SystemExit(NOT_PUSHED)


def _every(root: str, task: "Task | None") -> list["Releases"]:
    from storyseam.components.packaging.releases import Releases
    from storyseam.pipelines.config import absolute
    from storyseam.scorer import TASKS

    return [Releases(absolute(root), name) for name in ([task] if task else TASKS)]


def _only(root: str, task: "Task | None") -> "Releases":
    if not (serving := [releases for releases in _every(root, task) if releases.versions()]):
        raise _nothing_served(root, task)
    if len(serving) > 1:
        raise InputError(f"{root} serves both tasks. Choose one with --task.")
    return serving[0]


def _nothing_served(root: str, task: "Task | None") -> InputError:
    return InputError(f"{root}: no version under serving/{task or '<task>'}. Give a config's root.")
