"""``storyseam evaluate``: scores on labelled transcripts."""

import json
import sys
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import click
from tqdm import tqdm

from storyseam import formats
from storyseam.cli.options import ModelSource, limit_options, model_options, read_options
from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.errors import InputError
from storyseam.evaluation.conditions import CONDITIONS, GIVEN
from storyseam.evaluation.tallies import evaluate, labelled_tasks
from storyseam.formats import ReadOptions
from storyseam.options import Limits, Options
from storyseam.scorer import TASKS, Task
from storyseam.transcript import Transcript
from storyseam.writers.plain import one_line

SCORES_FORMAT_VERSION = 1

_ROWS: dict[Task, dict[str, str]] = {
    "stories": {
        "f1": f"F1 within {TOLERANCE_WORDS} words",
        "precision": "  precision",
        "recall": "  recall",
        "even_f1": "  evenly spaced cuts",
        "exact_f1": "F1 at the exact sentence",
        "pk": "Pk (0 is best)",
        "uncut_pk": "  no cuts at all",
        "window_diff": "WindowDiff (0 is best)",
        "calibration_error": "Calibration error",
        "count_ratio": "Found over true stories",
        "kind_f1": "F1 of what is not a story",
    },
    "speakers": {
        "f1": "F1 of speaker changes",
        "precision": "  precision",
        "recall": "  recall",
        "accuracy": "Accuracy",
    },
}
_LABELS: dict[Task, str] = {
    "stories": 'a "story" (or put a chapters file beside the transcript)',
    "speakers": 'a "speaker"',
}


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=click.Path())
@click.option("--task", type=click.Choice(TASKS), help="Score only this task.")
@click.option(
    "--text",
    "condition",
    type=click.Choice(CONDITIONS),
    default=GIVEN,
    show_default=True,
    help="What the model reads: the sentences as given; one untimed line (running); "
    "that line with no interruption dashes; or with no case or punctuation (bare).",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
)
@click.option("--language", metavar="CODE", help="A BCP 47 code (default: each transcript's own).")
@read_options
@model_options
@limit_options
def command(
    corpora: tuple[str, ...],
    task: Task | None,
    condition: str,
    output_format: str,
    language: str | None,
    reading: ReadOptions,
    source: ModelSource,
    limits: Limits,
) -> None:
    """Score a model on labelled transcripts, pooled over every CORPUS.

    \b
    Example:
      storyseam evaluate examples/corpus/test.jsonl
    """
    tasks = (task,) if task else TASKS
    asked = asdict(limits) | {"language": Options(language=language).language}
    with source.open() as segmenter, warnings.catch_warnings(record=True) as caught:
        transcripts = _read(corpora, reading, tasks)
        scores = evaluate(segmenter, transcripts, condition, tasks, **asked)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        click.echo(one_line(f"Warning: {message}"), err=True)
    if not scores and caught:
        raise InputError(f"{', '.join(corpora)}: no model does that task in this language.")
    if not scores:
        raise InputError(f"{', '.join(corpora)}: no words to score. Check the sentences' text.")
    if output_format == "json":
        models = {name: figures.pop("model") for name, figures in scores.items()}
        header = {"format_version": SCORES_FORMAT_VERSION, "models": models, "text": condition}
        click.echo(json.dumps({**header, **{str(name): scores[name] for name in scores}}))
    else:
        click.echo("\n\n".join("\n".join(_table(*entry)) for entry in scores.items()))


def _read(
    paths: tuple[str, ...], reading: ReadOptions, tasks: tuple[Task, ...]
) -> Iterator[Transcript]:
    """One file at a time. A file with no labels is refused, or it would silently not count."""
    for path in paths:
        transcripts = formats.read_labelled(path, reading)
        if not any(labelled_tasks(transcript, tasks) for transcript in transcripts):
            wanted = ", or ".join(_LABELS[task] for task in tasks)
            raise InputError(f"{path}: no labels to score against. Give each sentence {wanted}.")
        name = one_line(path)
        for transcript in tqdm(transcripts, name, unit="transcript", leave=False, disable=None):
            for warning in transcript.warnings:
                tqdm.write(one_line(f"Warning: {path}: {warning}"), sys.stderr)
            yield transcript


def _table(task: Task, figures: Mapping[str, Any]) -> Iterator[str]:
    yield f"{task.capitalize()}, by {one_line(figures['model'])}"
    for key in filter(figures.__contains__, _ROWS[task]):
        row = f"  {_ROWS[task][key]:<26}{figures[key]:.3f}"
        if key == "f1" and figures["transcripts"] > 1:
            row += f"  (95% interval {figures['f1_low']:.3f} to {figures['f1_high']:.3f})"
        yield row
    counts = ("transcripts", "hits", "false_alarms", "misses")
    yield "  " + ", ".join(f"{key.replace('_', ' ')} {figures[key]:,}" for key in counts)
