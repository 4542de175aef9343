"""The pictures that a run logs, as PNG bytes."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from storyseam.evaluation.metrics import reliability_bins
from storyseam.scorer import Floats

_MOST_SENTENCES = 300


def posteriors(values: Floats, true: Sequence[int], found: Sequence[int], name: str) -> bytes:
    """Each sentence's posterior, after Figure 2 of Tsunoo et al., with the boundaries on it."""
    values = values[:_MOST_SENTENCES]
    figure = Figure((11, 4), layout="constrained")
    axes = figure.subplots()
    if values.shape[1] > 2:
        image = axes.imshow(
            values.T, "Greys", aspect="auto", interpolation="nearest", origin="lower"
        )
        figure.colorbar(image, label="posterior", pad=0.01)
        axes.set_ylabel("topic")
    else:
        axes.bar(np.arange(1, len(values)) - 0.5, values[1:, 1], 1, color="0.25")
        axes.set(ylabel="probability of a boundary", ylim=(0, 1.08))
    across = axes.get_xaxis_transform()
    axes.vlines(np.array(true) - 0.5, 0, 1, "tab:red", transform=across, lw=0.8, label="true")
    axes.plot(np.array(found) - 0.5, [0.97] * len(found), "v", transform=across, label="decoded")
    axes.set(xlabel="sentence", xlim=(-0.5, len(values) - 0.5))
    axes.set_title(ascii(name[:70])[1:-1], loc="left", parse_math=False)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderpad=0)
    return _png(figure)


def compared_posteriors(topics: NDArray, models: Mapping[str, Floats]) -> bytes:
    """Figure 2 of Tsunoo et al.: each sentence's true topic, and each model's posteriors."""
    panels = {"True topics": np.eye(next(iter(models.values())).shape[1])[topics], **models}
    figure = Figure((9, 1.9 * len(panels)), layout="constrained")
    for axes, (name, values) in zip(
        figure.subplots(len(panels), sharex=True), panels.items(), strict=True
    ):
        shown = values[:_MOST_SENTENCES].T
        axes.imshow(shown, "Greys", aspect="auto", interpolation="nearest", vmin=0, vmax=1)
        axes.set_title(name, loc="left", fontsize=10)
        axes.set_ylabel("topic")
    axes.set_xlabel("sentence")
    return _png(figure)


def f1_by_context(curves: Mapping[str, Mapping[int, tuple[float, float, float]]]) -> bytes:
    """Figure 3 of Meng et al. A point is an F1, and the ends of its interval."""
    figure = Figure((6.5, 4), layout="constrained")
    axes = figure.subplots()
    for index, (name, points) in enumerate(curves.items()):
        f1, low, high = np.transpose(list(points.values()))
        places = np.arange(len(points)) + (index - 1) * 0.06
        (line,) = axes.plot(places, f1, marker="os^"[index % 3], label=name)
        axes.vlines(places, low, high, line.get_color(), alpha=0.35)
        axes.set_xticks(range(len(points)), [*map(str, points)])
    axes.set(xlabel="sentences of context on each side", ylabel="F1, with its 95% interval")
    axes.legend(frameon=False, loc="lower right")
    return _png(figure)


def reliability(confidences: Sequence[float], correct: Sequence[bool], title: str) -> bytes:
    figure = Figure((5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="0.6", label="perfect")
    bins = reliability_bins(confidences, correct)
    points = [(point.confidence, point.accuracy) for point in bins]
    axes.plot(*np.reshape(points, (-1, 2)).T, "o-", label="model, with each bin's boundaries")
    for point, place in zip(bins, points, strict=True):
        axes.annotate(str(point.count), place, (6, -12), textcoords="offset points")
    axes.set(xlabel="confidence", ylabel="share that was right", title=title)
    axes.legend(loc="upper left", frameon=False)
    return _png(figure)


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()
