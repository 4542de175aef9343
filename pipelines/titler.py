"""The pipeline of ``task: titles``.

ingest -> parse_sentences -> distil_grammar -> learn_style -> evaluate_titles -> gate
"""

from collections.abc import Iterator
from functools import partial
from statistics import mean

from storyseam import storage
from storyseam.components.artifacts import Corpus, Evaluation
from storyseam.components.data.beam import configure_storage
from storyseam.components.data.sources import find_sources, fingerprint
from storyseam.components.ingest import ingest
from storyseam.components.titles.evaluate import evaluate_titles
from storyseam.components.titles.grammar import TitlerGrammar, bundled_grammar, distil_grammar
from storyseam.components.titles.parse import parse_sentences
from storyseam.components.titles.style import learn_style
from storyseam.pipelines.config import flattened
from storyseam.pipelines.experiment import Experiment
from storyseam.pipelines.reports import Report, save_report
from storyseam.pipelines.runner import Runner, working_in
from storyseam.pipelines.titler_config import TitlerConfig
from storyseam.pipelines.unlabelled import read_unlabelled
from storyseam.titles import weights


def run_titler(config: TitlerConfig) -> Report:
    runner, folder = Runner(config.root), f"{config.root}/titler"
    configure_storage(config.beam)
    with working_in(config.root):
        sources = find_sources(config.data)
        with Experiment.started("titler", config, fingerprint(sources)) as run:
            corpus = runner.run(
                ingest,
                sources=sources,
                task="stories",
                validation_share=config.data.validation_share,
                max_rejects=config.data.max_rejects,
                beam_options=config.beam,
            )
            titler = runner.run(
                learn_style,
                corpus=corpus,
                grammar=_grammar(runner, config),
                start=config.start_from and weights.digest(weights.BUNDLED),
                settings=config.style,
                seed=config.seed,
            )
            for figures in titler.history():
                epoch = int(figures.pop("epoch"))
                run.measure(figures, epoch)

            score = partial(_evaluate, runner, corpus)
            evaluation = score(titler.uri)
            report: Report = {
                "run": run.name,
                "mlflow_run": run.tracker.run_id(run.name),
                "config": config.model_dump(mode="json"),
                "data_fingerprint": fingerprint(sources),
                "scores": evaluation.scores(),
                "stages": runner.stages,
                "gate": "passed",
                "outcome": f"Stored the titler. Use it with --titler {folder}",
            }
            if storage.exists(f"{folder}/{weights.STYLE}"):
                report["scores_before"] = score(folder).scores()
            elif config.start_from:
                report["scores_before"] = score(weights.BUNDLED).scores()
            logged = flattened(report["scores"] | {"before": report.get("scores_before", {})})
            run.measure({key: value for key, value in logged if key.endswith("rouge_1")})
            run.attach(evaluation / "titles.json")

            if objection := next(_objections(report, config.tolerance), None):
                outcome = f"Not stored, since {objection}. It is in {titler.uri}"
                report |= {"gate": "refused", "outcome": outcome}
            else:
                for target in filter(None, [folder, config.bundle and f"{config.bundle}/titles"]):
                    for name in weights.FILES:
                        storage.copy(titler / name, f"{target}/{name}")
            run.attach(save_report(config.root, report))
    return report


def _grammar(runner: Runner, config: TitlerConfig) -> TitlerGrammar:
    settings = config.grammar
    if not settings.train:
        return runner.run(
            bundled_grammar, contents=weights.digest(weights.BUNDLED, [weights.GRAMMAR])
        )
    text = read_unlabelled(runner, config, settings.train)
    parses = runner.run(
        parse_sentences,
        corpus=text,
        parser=settings.parser,
        count=settings.sentences,
        seed=config.seed,
    )
    return runner.run(
        distil_grammar, corpus=text, parses=parses, settings=settings, seed=config.seed
    )


def _evaluate(runner: Runner, corpus: Corpus, folder: str) -> Evaluation:
    contents = weights.digest(folder)
    return runner.run(evaluate_titles, corpus=corpus, location=folder, contents=contents)


def _objections(report: Report, tolerance: float) -> Iterator[str]:
    if "scores_before" in report:
        now, before = (
            mean(scores["rouge_1"] for scores in report[key]["validation"].values())
            for key in ("scores", "scores_before")
        )
        if now < before - tolerance:
            yield f"its ROUGE-1 on validation is {now:.3f}, against {before:.3f} before"
