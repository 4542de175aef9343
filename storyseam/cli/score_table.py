"""A run's held-out scores, as ``run`` and ``models show`` print them."""

from collections.abc import Mapping
from typing import Any

from storyseam.writers.plain import printable

_BOUNDARIES = {"f1": "F1", "precision": "precision", "recall": "recall"}
_TITLES = {"rouge_1": "ROUGE-1"}


def score_table(report: Mapping[str, Any]) -> str:
    before = report.get("scores_before")
    headings = _TITLES if report["config"]["task"] == "titles" else _BOUNDARIES
    main = next(iter(headings))
    earlier = [f"{headings[main]} before"] if before else []
    rows = [["split", "corpus", *earlier, *headings.values()]]
    for split, corpora in report["scores"].items():
        for corpus, scores in corpora.items():
            figures = [before[split][corpus][main]] if before else []
            figures += [scores[name] for name in headings]
            rows.append([split, printable(corpus), *(f"{figure:.3f}" for figure in figures)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
