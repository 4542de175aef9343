"""Beam's command-line options, checked and completed. Imports no TensorFlow."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from apache_beam.options.pipeline_options import (
    GoogleCloudOptions,
    PipelineOptions,
    PortableOptions,
    SetupOptions,
    StandardOptions,
    WorkerOptions,
)
from apache_beam.options.pipeline_options_validator import PipelineOptionsValidator
from apache_beam.runners.runner import PipelineRunner, create_runner

from storyseam.errors import InputError

# Beam does not know this runner by its short name.
_DASK_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"
_SETUP_FILE = Path(__file__).parent.parent / "setup.py"


def pipeline_options(flags: Sequence[str]) -> PipelineOptions:
    """Whatever a remote runner might know passes through to it."""
    logging.getLogger("apache_beam").setLevel(logging.ERROR)
    # It would log the traceback of each error that it raises.
    logging.getLogger("apache_beam.runners.common").setLevel(logging.CRITICAL)
    # DirectRunner would download Prism. Of two --runner options, the later one counts.
    flags = ["--runner=FnApiRunner", *flags]
    name = _parse(flags)[0].runner
    if name.lower() in ("dask", "daskrunner"):
        flags.append(f"--runner={_DASK_RUNNER}")
        runner = _runner(_DASK_RUNNER)
    else:
        runner = _runner(name)
    stages_packages = type(runner).__name__ not in (*StandardOptions.LOCAL_RUNNERS, "DaskRunner")

    # Importing the runner has declared its own options. A job server declares more, later.
    unknown = _parse(flags)[1]
    if unknown and not (stages_packages and unknown[0].startswith("--")):
        raise InputError(f"{unknown[0]} is no option of storyseam or of Beam's {name}.")
    options = PipelineOptions(flags)
    if (
        options.view_as(StandardOptions).no_wait_until_finish
        or options.view_as(GoogleCloudOptions).template_location
    ):
        raise InputError(
            "storyseam reads what each Beam job writes, so it must wait for it. "
            "Leave out --no_wait_until_finish and --template_location."
        )
    if errors := PipelineOptionsValidator(options, runner).validate():
        raise InputError(f"Beam's options: {' '.join(errors)}")
    _choose_setup_file(options, stages_packages)
    return options


def is_dask(options: PipelineOptions) -> bool:
    return options.view_as(StandardOptions).runner.endswith(".DaskRunner")


class _Parser(argparse.ArgumentParser):
    def add_value_provider_argument(self, *names: str, **_: object) -> None:
        self.add_argument(*names)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"Beam's options: {message}.")


def _parse(flags: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Beam itself drops an unknown option, and exits on a bad value."""
    parser = _Parser(add_help=False, allow_abbrev=False, conflict_handler="resolve")
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    return parser.parse_known_args(flags)


def _runner(name: str) -> PipelineRunner:
    try:
        return create_runner(name)
    except (ValueError, AttributeError):
        raise InputError(
            f"--runner: Beam has no {name}. Some are FnApiRunner (the default), DaskRunner, "
            "DataflowRunner, FlinkRunner and SparkRunner."
        ) from None
    except ImportError as error:
        raise InputError(f"--runner: cannot load {name} ({error}).") from None


def _choose_setup_file(options: PipelineOptions, stages_packages: bool) -> None:
    setup = options.view_as(SetupOptions)
    if setup.setup_file:
        path = Path(setup.setup_file)
        if not path.is_file() or path.name not in ("setup.py", "pyproject.toml"):
            raise InputError(f"--setup_file: {path} is no setup.py. Give that of a clone.")
        setup.setup_file = str(path.absolute())  # Beam's stager fails on a relative path.
    elif stages_packages and not _workers_are_provided_for(options):
        if not (_SETUP_FILE.is_file() and b'name="storyseam"' in _SETUP_FILE.read_bytes()):
            raise InputError(
                "The runner's workers need storyseam, and this install has no setup.py to ship it "
                "by. Add Beam's --setup_file=CLONE/setup.py, --extra_package=WHEEL or "
                "--sdk_container_image=IMAGE."
            )
        setup.setup_file = str(_SETUP_FILE)


def _workers_are_provided_for(options: PipelineOptions) -> bool:
    portable = options.view_as(PortableOptions)
    packages = options.view_as(SetupOptions).extra_packages or []
    return bool(
        any(Path(package).name.startswith("storyseam") for package in packages)
        or options.view_as(WorkerOptions).sdk_container_image
        or portable.environment_type == "LOOPBACK"
        or portable.environment_config
    )
