"""The pictures that a run logs, as PNG bytes."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from storyseam.metrics import reliability_bins
from storyseam.scoring import Floats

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
