"""The whole pipeline, from transcripts to a served model.

ingest -> vocabulary, topics -> examples -> train -> calibrate -> export -> evaluate -> gate -> push
"""

import sys
from collections.abc import Callable
from functools import partial

from storyseam import bundled, storage
from storyseam.components import gate
from storyseam.components.artifacts import (
    Bundle,
    Corpus,
    Evaluation,
    Examples,
    Export,
    Programmes,
    Topics,
    Vectors,
    Vocabulary,
)
from storyseam.components.calibrate import calibrate
from storyseam.components.data.beam import configure_storage
from storyseam.components.data.shuffling import average_programme_words
from storyseam.components.data.sources import Source, find_sources, fingerprint
from storyseam.components.evaluate import evaluate
from storyseam.components.examples import examples
from storyseam.components.export import export, served_settings
from storyseam.components.ingest import ingest
from storyseam.components.multilingual_vectors import distil_multilingual_vectors
from storyseam.components.packaging import bundles
from storyseam.components.packaging.releases import Releases
from storyseam.components.programmes import programmes
from storyseam.components.topics import topics
from storyseam.components.train import train
from storyseam.components.training.checkpoints import OnEpoch
from storyseam.components.training.trained_scorer import TrainedScorer
from storyseam.components.vectors import distil_vectors
from storyseam.components.vocabulary import vocabulary
from storyseam.errors import ModelError
from storyseam.pipelines.config import Config, Tree, parse_trials
from storyseam.pipelines.experiment import Experiment, Trained
from storyseam.pipelines.promotion import release
from storyseam.pipelines.reports import Report, reports_of, save_report
from storyseam.pipelines.runner import Runner, working_in
from storyseam.pipelines.unlabelled import read_unlabelled
from storyseam.scorer import Task
from storyseam.text.languages import COVERED, ENGLISH


def run_pipeline(tree: Tree, source: str) -> Report:
    """``source`` names the config in errors."""
    config, trials = parse_trials(tree, source)
    task, runner = config.task, Runner(config.root)
    configure_storage(config.beam)
    with working_in(config.root):
        sources = find_sources(config.data)
        with Experiment.started(config.registered_model, config, fingerprint(sources)) as run:
            corpus = read_corpus(runner, config, sources)
            drift = _check_data(config, corpus)
            trained = run.best_of(config, trials, partial(train_model, runner, corpus))
            exported = runner.run(
                export,
                weights=trained.weights,
                vocabulary=trained.vocabulary,
                decoder=trained.decoder,
                task=task,
                name=config.name,
                languages=(languages := _covered(config, corpus)),
            )

            score = partial(_evaluate, runner, trained)
            evaluation = score(location=exported.saved_model(task), contents=exported.key)
            report: Report = {
                "run": run.name,
                "mlflow_run": run.tracker.run_id(run.name),
                "registered_model": config.registered_model,
                "export": exported.key,
                "config": trained.config.model_dump(mode="json"),
                "data_fingerprint": fingerprint(sources),
                "statistics": corpus.statistics(),
                "drift": drift,
                "scores": evaluation.scores(),
                "stages": runner.stages,
            }
            if start := config.start_from:
                before = score(location=start, contents=bundles.digest(bundled.folder(start, task)))
                report["scores_before"] = before.scores()
            run.log_results(report, evaluation, trained.topics)

            report["registered_version"] = run.tracker.register(
                run.name, config.registered_model, exported.saved_model(task), exported.key
            )
            objections = _gate(trained, exported, evaluation, score, run.name)
            report |= release(config, run, exported.saved_model(task), report, objections)
            if config.bundle and not objections and isinstance(trained.vocabulary, Vectors):
                settings = served_settings(config.name, task, trained.decoder, languages)
                bundles.write_bundle(config.bundle, trained.weights, trained.vocabulary, settings)
            run.attach(save_report(config.root, report))
    return report


def read_corpus(runner: Runner, config: Config, sources: tuple[Source, ...]) -> Corpus:
    return runner.run(
        ingest,
        sources=sources,
        task=config.task,
        validation_share=config.data.validation_share,
        max_rejects=config.data.max_rejects,
        beam_options=config.beam,
        language=config.language,
    )


def prepare(
    runner: Runner, config: Config, corpus: Corpus
) -> tuple[Programmes, Vocabulary, Topics | None, Examples]:
    """The Beam stages that follow ``ingest``."""
    length = config.examples.programme_words or average_programme_words(
        corpus.statistics()["train"]
    )
    held_out = runner.run(
        programmes,
        corpus=corpus,
        task=config.task,
        programme_words=length,
        beam_options=config.beam,
    )
    words = _vocabulary(runner, config, corpus)
    clusters = None
    if config.model.target == "topics":
        clusters = runner.run(
            topics,
            corpus=corpus,
            vocabulary=words,
            count=config.model.model_dump()["topics"],
            sample=config.text.cluster_sample,
            seed=config.seed,
            beam_options=config.beam,
        )
    scripts, unlabelled = config.examples.articles, config.examples.unlabelled
    # The stage's key covers those files themselves, wherever they lie.
    mixing = {"programme_words": length, "articles": [], "unlabelled": []}
    records = runner.run(
        examples,
        corpus=corpus,
        held_out=held_out,
        vocabulary=words,
        topics=clusters,
        task=config.task,
        articles=read_unlabelled(runner, config, scripts) if scripts else None,
        unlabelled=read_unlabelled(runner, config, unlabelled) if unlabelled else None,
        teacher=_bundled(runner, config.examples.teacher, config.task),
        mixing=config.examples.model_copy(update=mixing),
        seed=config.seed,
        beam_options=config.beam,
    )
    return held_out, words, clusters, records


def train_model(runner: Runner, corpus: Corpus, config: Config, on_epoch: OnEpoch) -> Trained:
    held_out, words, clusters, records = prepare(runner, config, corpus)
    start = _bundled(runner, config.start_from, config.task)
    weights = runner.run(
        train,
        examples=records,
        vocabulary=words,
        start=start,
        settings=config.model,
        training=config.training,
        seed=config.seed,
        on_epoch=on_epoch,
    )
    decoder = runner.run(
        calibrate,
        weights=weights,
        vocabulary=words,
        topics=clusters,
        start=start,
        held_out=held_out,
        task=config.task,
        decoding=config.decoder,
    )
    return Trained(config, held_out, words, clusters, weights, decoder)


def _bundled(runner: Runner, name: str | None, task: Task) -> Bundle | None:
    if name is None:
        return None
    contents = bundles.digest(bundled.folder(name, task))
    return runner.run(bundles.bundled_model, name=name, task=task, contents=contents)


def _vocabulary(runner: Runner, config: Config, corpus: Corpus) -> Vocabulary:
    if config.model.text != "pieces":
        return runner.run(
            vocabulary,
            corpus=corpus,
            kind=config.model.text,
            size=config.text.vocabulary,
            min_count=config.text.min_count,
            beam_options=config.beam,
        )
    pieces = _pieces(config, corpus)
    if not config.vectors.train:
        contents = bundles.digest(bundled.vectors(pieces))
        return runner.run(bundles.bundled_vectors, pieces=pieces, contents=contents)
    return runner.run(
        distil_vectors if pieces == "english" else distil_multilingual_vectors,
        corpus=read_unlabelled(runner, config, config.vectors.train),
        settings=config.vectors,
        seed=config.seed,
        beam_options=config.beam,
    )


def _pieces(config: Config, corpus: Corpus) -> bundled.Pieces:
    if config.start_from:
        return bundled.pieces_of(config.start_from, config.task)
    # The encoder of ``accurate`` reads only its own pieces.
    is_english = corpus.training_languages() == [ENGLISH] or config.model.name == "accurate"
    return config.vectors.pieces or ("english" if is_english else "multilingual")


def _covered(config: Config, corpus: Corpus) -> list[str]:
    """The languages that the model is for. What is learned of stories carries over; turns, not."""
    languages = set(corpus.training_languages())
    reads_pieces = config.model.text == "pieces"
    if reads_pieces and config.task == "stories" and _pieces(config, corpus) == "multilingual":
        languages |= COVERED
    elif config.start_from:
        languages.add(ENGLISH)
    return sorted(languages)


def _evaluate(runner: Runner, trained: Trained, location: str, contents: str) -> Evaluation:
    return runner.run(
        evaluate,
        held_out=trained.held_out,
        task=trained.config.task,
        location=location,
        contents=contents,
    )


def _check_data(config: Config, corpus: Corpus) -> list[str]:
    """Warn of bad records and of drift, and return the drift."""
    rejects = corpus / "rejects.jsonl"
    if count := sum(1 for _ in storage.read_lines(rejects)):
        _warn(f"{count} records were bad, in whole or in part: {rejects}")
    if not (last := next(reports_of(config.root, config.task), None)):
        return []
    now, before = corpus.statistics()["train"], last["statistics"]["train"]
    drift = list(gate.drift(now, before, config.gate.drift))
    for change in drift:
        _warn(f"the data has drifted since the last run: {change}")
    return drift


def _gate(
    trained: Trained,
    exported: Export,
    evaluation: Evaluation,
    score: Callable[..., Evaluation],
    run: str,
) -> list[str]:
    """The reasons not to serve the export."""
    config = trained.config
    releases = Releases(config.root, config.task)
    if releases.serves(exported.key):
        return []
    if (withdrawn := releases.rolled_back_as(exported.saved_model(config.task))) is not None:
        return [f"it is version {withdrawn}, which was rolled back"]
    print("gate: checking", file=sys.stderr)
    if (served := releases.served()) is not None:
        # A version that was copied in has no key, so it is scored anew in each run.
        contents = releases.lineage(served).get("export", run)
        try:
            current = score(location=releases.folder(served), contents=contents)
        except ModelError as error:
            _warn(f"the served version is broken, so it sets no bar: {error}")
        else:
            if regressions := list(gate.regressions(evaluation, current, config.gate.tolerance)):
                return regressions
    faults = gate.serving_faults(
        serving_folder=exported.uri,
        task=config.task,
        transcripts=(transcript for _, transcript in trained.held_out.transcripts("validation")),
        trainer=TrainedScorer(trained.weights, trained.vocabulary),
    )
    return list(faults)


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
