"""A run's held-out scores, as ``run`` and ``models show`` print them."""

from collections.abc import Mapping
from typing import Any

from storyseam.writers.plain import printable


def score_table(report: Mapping[str, Any]) -> str:
    before = report.get("scores_before")
    rows = [["split", "corpus", *(["F1 before"] if before else []), "F1", "precision", "recall"]]
    for split, corpora in report["scores"].items():
        for corpus, scores in corpora.items():
            figures = [before[split][corpus]["f1"]] if before else []
            figures += [scores[name] for name in ("f1", "precision", "recall")]
            rows.append([split, printable(corpus), *(f"{figure:.3f}" for figure in figures)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
