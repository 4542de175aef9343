"""The reports' tables, in Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from storyseam.components.artifacts import Measurements
from storyseam.evaluation.metrics import Counts, f1_interval, paired_bootstrap
from storyseam.writers.markdown import escaped


class Claim(NamedTuple):
    """A paper's finding that one method beats another."""

    text: str
    better: Measurements
    worse: Measurements
    measure: str = "boundaries"


def table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in (columns, *rows)]
    return "\n".join([f"### {heading}", "", lines[0], "|---" * len(columns) + "|", *lines[1:]])


def corpus_names(measured: Measurements) -> list[str]:
    return [*map(escaped, measured.counts())]


def with_interval(counts: Sequence[Counts]) -> str:
    low, high = f1_interval(counts)
    return f"{sum(counts, Counts()).f1:.3f} ({low:.3f} to {high:.3f})"


def row(
    name: str, paper: float | None, measured: Measurements, measure: str = "boundaries"
) -> list[str]:
    figures = map(with_interval, measured.counts(measure).values())
    return [name, "" if paper is None else f"{paper:.3f}", *figures]


def findings(claims: Sequence[Claim]) -> str:
    rows = (
        [text, *map(_verdict, better.counts(measure).values(), worse.counts(measure).values())]
        for text, better, worse, measure in claims
    )
    columns = ["The paper finds", *corpus_names(claims[0].better)]
    return table("Findings, by paired bootstrap", columns, rows)


def _verdict(better: Sequence[Counts], worse: Sequence[Counts]) -> str:
    difference, p = paired_bootstrap(better, worse)
    verdict = "undecided" if p >= 0.05 else "**holds**" if difference > 0 else "**reversed**"
    return f"{verdict}: {difference:+.3f}, p {'< 0.01' if p < 0.01 else f'= {p:.2f}'}"
