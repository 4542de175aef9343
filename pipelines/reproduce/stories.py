"""The experiments of Tsunoo, Bell and Renals (2017), beside their figures on TDT2."""

from typing import Any

from storyseam.evaluation import plots
from storyseam.pipelines.reproduce.study import Method, Study
from storyseam.pipelines.reproduce.tables import Claim, corpus_names, findings, row, table

#: By the number of topics: the DNN-HMM's F1, and the hierarchical RNN's.
_TABLE_1 = {
    50: (0.718, 0.743),
    100: (0.729, 0.739),
    150: (0.741, 0.747),
    170: (0.741, 0.744),
    200: (0.732, 0.728),
}
_TEXT_TILING = 0.484
_TABLE_2 = {
    ("rnn", "average"): 0.3960,
    ("rnn", "last"): 0.3576,
    ("lstm", "average"): 0.4144,
    ("lstm", "last"): 0.4229,
    ("rnn", "attention"): None,
}
_TABLE_3: dict[str, tuple[float | None, dict[str, Any]]] = {
    "RNN-BiRNN": (0.706, {"sentence_layer": "birnn", "sigmoid_layer": False, "bypass": False}),
    "RNN-BiLSTM": (0.729, {"sigmoid_layer": False, "bypass": False}),
    "RNN-BiLSTM-NN": (0.740, {"bypass": False}),
    "RNN-BiLSTM-NN+Bypass": (0.747, {}),
    "RNN-BiLSTM-NN+Bypass, attention pooling": (None, {"pooling": "attention"}),
}
_PAPERS_TOPICS, _PLOTTED = 150, 50


def report(study: Study) -> tuple[str, dict[str, bytes]]:
    # A corpus with few stories cannot fill 200 clusters, so model.topics scales them all.
    scale = study.config.model.model_dump().get("topics", _PAPERS_TOPICS) / _PAPERS_TOPICS

    def train(title: str, topics: int, name: str = "hierarchical_rnn", **more: Any) -> Method:
        count = max(round(topics * scale), 2)
        return study.train(f"{title}, {count} topics", name, topics=count, **more)

    def label(name: str, method: Method) -> str:
        return f"{name}, {method.trained.config.model.model_dump()['topics']} topics"

    rnn = {topics: train("Hierarchical RNN", topics) for topics in _TABLE_1}
    dnn = {topics: train("DNN-HMM", topics, "dnn_hmm") for topics in _TABLE_1}
    full = rnn[_PAPERS_TOPICS]
    tiling = study.text_tiling(full)
    alone = {
        (layer, pooling): train(
            f"{layer.upper()}, {pooling}",
            _PAPERS_TOPICS,
            word_layer=layer,
            pooling=pooling,
            sentence_layer="none",
        ).measured
        for layer, pooling in _TABLE_2
    }
    variants = {
        name: (train(name, _PAPERS_TOPICS, **settings) if settings else full).measured
        for name, (_, settings) in _TABLE_3.items()
    }
    plotted = {
        "DNN-HMM": dnn[_PLOTTED],
        "Hierarchical RNN without the bypass": train("RNN-BiLSTM-NN", _PLOTTED, bypass=False),
        "Hierarchical RNN": rnn[_PLOTTED],
    }
    shipped = [row(f"`{name}`", None, study.bundled(name, full)) for name in ("fast", "accurate")]

    columns = ["Model", "Paper", *corpus_names(tiling)]
    methods = [
        row("TextTiling", _TEXT_TILING, tiling),
        *(row(label("DNN-HMM", e), _TABLE_1[k][0], e.measured) for k, e in dnn.items()),
        *(row(label("Hierarchical RNN", e), _TABLE_1[k][1], e.measured) for k, e in rnn.items()),
    ]
    best_rnn, best_dnn = (
        max(runs.values(), key=lambda e: e.trained.decoder.validation_f1()).measured
        for runs in (rnn, dnn)
    )
    birnn, bilstm, with_nn, with_bypass, with_attention = variants.values()
    claims = [
        Claim("The DNN-HMM beats TextTiling", best_dnn, tiling),
        Claim("The hierarchical RNN beats the DNN-HMM", best_rnn, best_dnn),
        Claim("150 topics beat 50", full.measured, rnn[50].measured),
        Claim("150 topics beat 200", full.measured, rnn[200].measured),
        Claim(
            "An RNN's average beats its last state",
            alone["rnn", "average"],
            alone["rnn", "last"],
            "topics",
        ),
        Claim(
            "A word LSTM beats a word RNN",
            alone["lstm", "average"],
            alone["rnn", "average"],
            "topics",
        ),
        Claim("Reading across sentences helps (assumed)", with_bypass, alone["rnn", "average"]),
        Claim("A BiLSTM beats a BiRNN", bilstm, birnn),
        Claim("The sigmoid layer helps", with_nn, bilstm),
        Claim("The bypass helps", with_bypass, with_nn),
        Claim("Attention pooling may help (proposed)", with_attention, with_bypass),
    ]
    sections = [
        table("Table 1: F1 by method and number of topics", columns, methods + shipped),
        table(
            "Table 2: sentences given the right topic, without context",
            columns,
            (row(f"{k[0].upper()}, {k[1]}", v, alone[k], "topics") for k, v in _TABLE_2.items()),
        ),
        table(
            "Table 3: F1 of the variants",
            columns,
            [
                row("RNN alone (equation 9)", None, alone["rnn", "average"]),
                *(row(name, paper, variants[name]) for name, (paper, _) in _TABLE_3.items()),
            ],
        ),
        findings(claims),
        "### Figure 2: posteriors of a validation programme\n\n![Posteriors](posteriors.png)",
    ]
    panels = {name: method.measured.sample()["values"] for name, method in plotted.items()}
    picture = plots.compared_posteriors(rnn[_PLOTTED].measured.sample()["topics"], panels)
    return "\n\n".join(sections), {"posteriors.png": picture}
