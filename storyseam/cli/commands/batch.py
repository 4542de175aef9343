"""``storyseam batch``"""

from dataclasses import asdict

import click

from storyseam.cli.options import (
    DEFAULT_MODEL,
    model_option,
    read_options,
    segment_options,
)
from storyseam.errors import InputError
from storyseam.formats import ReadOptions
from storyseam.options import Options
from storyseam.writers.plain import printable


@click.command("batch", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="GLOB... [BEAM OPTIONS]", nargs=-1, type=click.UNPROCESSED)
@click.option("-o", "--output", required=True, metavar="DIR", help="A folder, or a bucket's URL.")
@model_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["jsonl", "parquet"]),
    default="jsonl",
    show_default=True,
    help="How to store the results.",
)
@read_options
@segment_options
def command(
    arguments: tuple[str, ...],
    output: str,
    model: str | None,
    format_name: str,
    reading: ReadOptions,
    options: Options,
) -> None:
    """Segment a whole archive, on Apache Beam.

    A GLOB is a file, a folder or a pattern, by path or URL. Results go to DIR/results/, and
    whatever cannot be read to DIR/rejects.jsonl. Run it again to resume, or to take in new and
    edited files: finished work is skipped. Other options go to Beam, and follow the last GLOB.

    \b
    Examples:
      storyseam batch 'archive/**/*.vtt' -o segmented
      storyseam batch archive -o segmented --format parquet \\
        --runner=DaskRunner --dask_client_address=tcp://127.0.0.1:8786
    """
    first_flag = next((i for i, word in enumerate(arguments) if word.startswith("-")), None)
    patterns = arguments[:first_flag]
    if not patterns:
        raise click.UsageError("Give at least one GLOB, before Beam's options.")
    model = DEFAULT_MODEL if model is None else model
    if not (output and model):
        raise InputError(f"{'--model' if output else '-o'} is empty. Give a path.")
    from storyseam.batch.run import run_batch

    flags = arguments[len(patterns) :]
    summary = run_batch(patterns, output, model, format_name, reading, asdict(options), flags)
    rejects = f"{output.rstrip('/')}/rejects.jsonl"
    if not summary.results:
        raise InputError(f"No input could be segmented. The reasons are in {rejects}.")
    click.echo(
        f"Inputs: {summary.inputs:,} ({summary.skipped:,} done before). "
        f"Results: {summary.results:,}. Rejects: {summary.rejects:,}."
    )
    if summary.rejects:
        click.echo(printable(f"Warning: the reasons are in {rejects}."), err=True)
