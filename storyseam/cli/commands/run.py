"""``storyseam run``"""

import click

from storyseam.cli.options import set_option
from storyseam.cli.score_table import score_table
from storyseam.writers.plain import printable

#: For a scheduler: the run went well, but the gate refused the model.
NOT_PUSHED = 3


@click.command("run")
@click.argument("config", type=click.Path(dir_okay=False))
@set_option
def command(config: str, assignments: tuple[str, ...]) -> None:
    """Prepare the data, train, score, and push the model if it passes the gate.

    Stages whose inputs, settings and code are unchanged are reused. The exit status is 3 when the
    gate refuses the model.

    \b
    Example:
      storyseam run news/config.yaml --set training.epochs=20
    """
    from storyseam.pipelines.config import read_tree
    from storyseam.pipelines.run import run_pipeline
    from storyseam.pipelines.titler import run_titler
    from storyseam.pipelines.titler_config import parse_titler_config

    tree = read_tree(config, assignments)
    if tree.get("task") == "titles":
        report = run_titler(parse_titler_config(tree, config))
    else:
        report = run_pipeline(tree, config)
    click.echo(score_table(report))
    click.echo(printable(report["outcome"]))
    if report["gate"] == "refused":
        raise SystemExit(NOT_PUSHED)
