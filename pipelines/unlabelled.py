"""Text that a run reads beside its labelled data."""

from storyseam.components.artifacts import Corpus
from storyseam.components.data.sources import find_sources
from storyseam.components.ingest import ingest
from storyseam.components.settings.data import Data
from storyseam.pipelines.config import RunConfig, absolute
from storyseam.pipelines.runner import Runner


def read_unlabelled(runner: Runner, config: RunConfig, patterns: list[str]) -> Corpus:
    return runner.run(
        ingest,
        sources=find_sources(Data(train=[*map(absolute, patterns)])),
        task=None,
        validation_share=0,
        max_rejects=config.data.max_rejects,
        beam_options=config.beam,
    )
