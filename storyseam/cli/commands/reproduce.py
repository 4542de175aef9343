"""``storyseam reproduce``"""

import click

from storyseam.cli.options import set_option
from storyseam.scorer import TASKS, Task
from storyseam.writers.plain import printable


@click.command("reproduce")
@click.argument("task", type=click.Choice(TASKS))
@click.argument("config", type=click.Path(dir_okay=False), required=False)
@set_option
def command(task: Task, config: str | None, assignments: tuple[str, ...]) -> None:
    """Run a paper's experiments, and write its tables and figures.

    CONFIG is an ordinary one, and gives the data, sizes and recipe; the default is
    pipelines/configs/papers/reproduce-TASK.yaml. Each method is a nested MLflow run. Run it again
    to resume: finished stages are reused.

    \b
    Example:
      storyseam reproduce stories --set data.train=tdt2/train.jsonl \\
        --set data.validation=tdt2/validation.jsonl --set data.test=tdt2/test.jsonl
    """
    from storyseam.pipelines.config import read_tree
    from storyseam.pipelines.reproduce import default_config, reproduce

    config = config or default_config(task)
    report, folder = reproduce(task, read_tree(config, assignments), config)
    click.echo(report, nl=False)
    click.echo(printable(f"The report and its figure are in {folder}"), err=True)
