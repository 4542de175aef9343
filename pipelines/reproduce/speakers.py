"""The experiments of Meng, Mou and Jin (2017), beside their figures on 1.5 million sentences."""

from collections.abc import Iterator

import numpy as np

from storyseam.components.artifacts import Measurements
from storyseam.evaluation import plots
from storyseam.evaluation.metrics import Counts, f1_interval
from storyseam.pipelines.reproduce.study import Study
from storyseam.pipelines.reproduce.tables import Claim, findings, table, with_interval
from storyseam.writers.markdown import escaped

_CONTEXTS = (1, 2, 4, 8)
_ATTENTION = ("none", "static", "dynamic")
_CASE_SENTENCES = 6
#: A guess has only the rate of changes to learn, and nothing to choose.
_GUESSING = {
    "training": {"epochs": 1, "learning_rate": 0.05},
    "decoder": {"threshold": 0.5},
    "sweep": {},
}


def report(study: Study) -> tuple[str, dict[str, bytes]]:
    guess = study.train("Random guess", "random_guess", _GUESSING)
    logistic = study.train("Logistic regression", "ngrams", classifier="logistic").measured
    dnn = study.train("DNN", "ngrams", classifier="dnn", buckets=2**14).measured
    cnn = study.train("CNN without context", "sentence_cnn").measured
    rnn = study.train("RNN without context", "context_rnn", context=0, attention="none").measured
    grid = {
        (attention, size): study.train(
            f"Context {size}, attention {attention}",
            "context_rnn",
            context=size,
            attention=attention,
        ).measured
        for attention in _ATTENTION
        for size in _CONTEXTS
    }
    flat = study.train("Non-hierarchical RNN", "flat_rnn", context=8).measured
    plain, static, dynamic = (grid[attention, 8] for attention in _ATTENTION)
    methods = [
        ("Random guess", "0.618 / 0.254", guess.measured),
        ("Logistic regression on n-grams", "0.805 / 0.509", logistic),
        ("DNN on n-grams", "0.766 / 0.565", dnn),
        ("CNN without context", "0.778 / 0.578", cnn),
        ("RNN without context", "0.833 / 0.639", rnn),
        ("RNN with context, non-hierarchical", "0.837 / 0.657", flat),
        ("RNN with context, hierarchical", "0.851 / 0.692", plain),
        ("The same with static attention", "0.892 / 0.784", static),
        ("`fast`", "", study.bundled("fast", guess)),
    ]
    claims = [
        Claim("A DNN beats logistic regression", dnn, logistic),
        Claim("A CNN beats that DNN", cnn, dnn),
        Claim("An RNN beats a CNN", rnn, cnn),
        Claim("Context helps a flat RNN", flat, rnn),
        Claim("A hierarchy beats a flat RNN", plain, flat),
        Claim("One sentence of context beats none", grid["none", 1], rnn),
        Claim("Eight sentences beat one", static, grid["static", 1]),
        Claim("Static attention beats none", static, plain),
        Claim("Static attention beats dynamic", static, dynamic),
    ]
    curves = {
        f"attention: {attention}": {0: _point(rnn)}
        | {size: _point(grid[attention, size]) for size in _CONTEXTS}
        for attention in _ATTENTION
    }
    sections = [
        table(
            "Table 2: finding speaker changes",
            ["Model", "Paper's accuracy / F1", "Accuracy", "F1", "Precision", "Recall"],
            ([name, paper, *_figures(measured)] for name, paper, measured in methods),
        ),
        findings(claims),
        "### Figure 3: context and attention\n\n![F1 by context](context.png)",
        table(
            "Table 3: a case from a validation transcript, with static attention",
            ["Sentence", "Probability of a change before it", "Predicted", "True"],
            _case_study(static),
        ),
    ]
    return "\n\n".join(sections), {"context.png": plots.f1_by_context(curves)}


def _pooled(measured: Measurements, measure: str = "boundaries") -> list[Counts]:
    return [counts for corpus in measured.counts(measure).values() for counts in corpus]


def _point(measured: Measurements) -> tuple[float, float, float]:
    return sum(_pooled(measured), Counts()).f1, *f1_interval(_pooled(measured))


def _figures(measured: Measurements) -> list[str]:
    total, accuracy = sum(_pooled(measured), Counts()), sum(_pooled(measured, "gaps"), Counts()).f1
    f1 = with_interval(_pooled(measured))
    return [f"{accuracy:.3f}", f1, f"{total.precision:.3f}", f"{total.recall:.3f}"]


def _case_study(measured: Measurements) -> Iterator[list[str]]:
    """The first passage that is most like the paper's: three changes, and one mistake."""
    sample, sentences = measured.sample(), measured.sample_sentences()
    true, found = (np.isin(range(len(sentences)), sample[name]) for name in ("true", "found"))
    window = np.ones(min(_CASE_SENTENCES, len(sentences)))
    changes, mistakes = (np.convolve(flags, window, "valid") for flags in (true, true != found))
    first = int(np.argmin(abs(changes - 3) + abs(mistakes - 1)))
    for index in range(first, first + len(window)):
        answers = ("yes" if flags[index] else "no" for flags in (found, true))
        yield [escaped(sentences[index]), f"{sample['values'][index, 1]:.2f}", *answers]
