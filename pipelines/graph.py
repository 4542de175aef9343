"""The stages from transcripts to a calibrated model, wired together."""

from dataclasses import dataclass

from storyseam import bundled
from storyseam.components.artifacts import (
    Corpus,
    Decoder,
    Examples,
    Programmes,
    Topics,
    Vocabulary,
    Weights,
)
from storyseam.components.calibrate import calibrate
from storyseam.components.data.shuffling import average_programme_words
from storyseam.components.data.sources import Source, find_sources
from storyseam.components.examples import examples
from storyseam.components.ingest import ingest
from storyseam.components.packaging import bundles
from storyseam.components.programmes import programmes
from storyseam.components.settings.data import Data
from storyseam.components.topics import topics
from storyseam.components.train import train
from storyseam.components.training.checkpoints import OnEpoch
from storyseam.components.vectors import distil_vectors
from storyseam.components.vocabulary import vocabulary
from storyseam.pipelines.config import Config, absolute
from storyseam.pipelines.runner import Runner


@dataclass(frozen=True)
class Trained:
    config: Config
    held_out: Programmes
    vocabulary: Vocabulary
    topics: Topics | None
    weights: Weights
    decoder: Decoder


def read_corpus(runner: Runner, config: Config, sources: tuple[Source, ...]) -> Corpus:
    data = config.data
    return runner.run(
        ingest, sources, config.task, data.validation_share, data.max_rejects, config.beam
    )


def prepare(
    runner: Runner, config: Config, corpus: Corpus
) -> tuple[Programmes, Vocabulary, Topics | None, Examples]:
    """The Beam stages that follow ``ingest``."""
    task, model, seed, beam = config.task, config.model, config.seed, config.beam
    length = config.examples.programme_words or average_programme_words(
        corpus.statistics()["train"]
    )
    mixing = config.examples.model_copy(update={"programme_words": length})

    held_out = runner.run(programmes, corpus, task, length, beam)
    words = _vocabulary(runner, config, corpus)
    clusters = None
    if model.target == "topics":
        count, sample = model.model_dump()["topics"], config.text.cluster_sample
        clusters = runner.run(topics, corpus, words, count, sample, seed, beam)
    records = runner.run(examples, corpus, held_out, words, clusters, task, mixing, seed, beam)
    return held_out, words, clusters, records


def train_model(runner: Runner, config: Config, corpus: Corpus, on_epoch: OnEpoch) -> Trained:
    task, model, seed = config.task, config.model, config.seed
    held_out, words, clusters, records = prepare(runner, config, corpus)
    start = None
    if name := config.start_from:
        start = runner.run(
            bundles.bundled_model, name, task, bundles.digest(bundled.folder(name, task))
        )
    weights = runner.run(train, records, words, start, model, config.training, seed, on_epoch)
    decoder = runner.run(calibrate, weights, words, clusters, start, held_out, task, config.decoder)
    return Trained(config, held_out, words, clusters, weights, decoder)


def _vocabulary(runner: Runner, config: Config, corpus: Corpus) -> Vocabulary:
    kind, text, beam = config.model.text, config.text, config.beam
    if kind != "pieces":
        return runner.run(vocabulary, corpus, kind, text.vocabulary, text.min_count, beam)
    if not config.vectors.train:
        return runner.run(bundles.bundled_vectors, bundles.digest(bundled.VECTORS))
    sources = find_sources(Data(train=[*map(absolute, config.vectors.train)]))
    plain_text = runner.run(ingest, sources, None, 0, config.data.max_rejects, beam)
    return runner.run(distil_vectors, plain_text, config.vectors, config.seed, beam)
