"""``storyseam batch``"""

import click

from storyseam.cli.options import (
    DEFAULT_MODEL,
    model_option,
    read_options,
    segment_options,
)
from storyseam.cli.titler_options import TitlerSource, titler_options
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
    help="How to store the results and tables.",
)
@click.option(
    "--table",
    "tables",
    type=click.Choice(["stories", "turns"]),
    multiple=True,
    help="Also write a flat row for each story to DIR/stories/, or each turn to DIR/turns/.",
)
@click.option(
    "--append",
    is_flag=True,
    help="Take in new inputs, and leave all earlier results alone, even if their inputs are gone.",
)
@click.option(
    "--prune",
    is_flag=True,
    help="Delete the results of files that are no longer inputs, however many they are.",
)
@click.option(
    "--processes",
    type=click.IntRange(min=1),
    metavar="N",
    help="Without Beam's options, use at most this many (default: one for each core).",
)
@titler_options
@read_options
@segment_options
def command(
    arguments: tuple[str, ...],
    output: str,
    model: str | None,
    format_name: str,
    tables: tuple[str, ...],
    append: bool,
    prune: bool,
    processes: int | None,
    titler: TitlerSource,
    reading: ReadOptions,
    options: Options,
) -> None:
    """Segment a whole archive, on this machine's cores or on Apache Beam.

    A GLOB is a file, a folder or a pattern, by path or URL. Results go to DIR/results/, and
    whatever cannot be read to DIR/rejects.jsonl. Run it again to resume, or to take in new and
    edited files: finished work is skipped. Options after the last GLOB go to Beam, which then runs
    the work.

    \b
    Examples:
      storyseam batch 'archive/**/*.vtt' -o segmented
      storyseam batch today -o segmented --append --table stories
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
    if append and prune:
        raise InputError("--append keeps earlier results, and --prune deletes them. Choose one.")
    if "turns" in tables and not options.turns:
        raise InputError("--table turns would be empty with --no-turns. Leave out one of them.")
    if processes and first_flag is not None:
        flag = arguments[first_flag]
        raise InputError(f"--processes cannot go with an option for Beam, such as {flag}.")
    from storyseam.batch.run import Request, run_batch

    request = Request(
        patterns=patterns,
        output=output,
        model=model,
        titler=titler.choice(),
        format=format_name,
        tables=tables,
        mode="append" if append else "prune" if prune else "mirror",
        reading=reading,
        options=options,
        beam_flags=arguments[len(patterns) :],
        processes=processes,
    )
    summary = run_batch(request, lambda message: click.echo(printable(message), err=True))
    rejects = f"{output.rstrip('/')}/rejects.jsonl"
    if not summary.results:
        raise InputError(f"No input could be segmented. The reasons are in {rejects}.")
    click.echo(
        f"Inputs: {summary.inputs:,} ({summary.skipped:,} done before). "
        f"Results: {summary.results:,}. Rejects: {summary.rejects:,}."
    )
    if summary.rejects:
        click.echo(printable(f"Warning: the reasons are in {rejects}."), err=True)
