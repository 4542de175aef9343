"""The papers' experiments, as variations of one config. docs/papers.md has their results."""

from pathlib import Path

from storyseam import storage
from storyseam.components.data.beam import configure_storage
from storyseam.components.data.sources import find_sources, fingerprint
from storyseam.errors import InputError
from storyseam.pipelines.config import Tree, parse_config
from storyseam.pipelines.experiment import Experiment
from storyseam.pipelines.reproduce import speakers, stories
from storyseam.pipelines.reproduce.study import Study
from storyseam.pipelines.runner import working_in
from storyseam.scorer import Task

#: Of the report's folder.
STUDY_FORMAT_VERSION = 1


def default_config(task: Task) -> str:
    return str(Path(__file__).parent.parent / f"configs/papers/reproduce-{task}.yaml")


def reproduce(task: Task, tree: Tree, source: str) -> tuple[str, str]:
    """Returns the report in Markdown, and the folder that holds it with its figures."""
    config = parse_config(tree, source)
    if config.task != task:
        raise InputError(f"{source}: its task is {config.task}, so it cannot reproduce {task}.")
    if not config.data.test:
        raise InputError(f"{source}: data.test is missing, and the tables are made from it.")
    folder = f"{config.root}/reproduce-{task}"
    configure_storage(config.beam)
    with working_in(config.root):
        sources = find_sources(config.data)
        with Experiment.started(f"reproduce {task}", config, fingerprint(sources)) as run:
            study = Study(config, tree, source, run, sources)
            text, pictures = (stories if task == "stories" else speakers).report(study)
            text = f"<!-- format_version: {STUDY_FORMAT_VERSION} -->\n\n{text}\n"
            for name, contents in (pictures | {"report.md": text.encode()}).items():
                storage.write_bytes(f"{folder}/{name}", contents)
                run.attach(f"{folder}/{name}")
    return text, folder
