"""``storyseam serve``: the embedded server."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from storyseam.bundled import NAMES
from storyseam.cli.options import DEFAULT_MODEL, model_option
from storyseam.errors import InputError
from storyseam.models import locate
from storyseam.scorer import TASKS, Task
from storyseam.serving.protocol.versions import served_tasks
from storyseam.serving.server.options import Options, Urls
from storyseam.serving.tensorflow_import import import_tensorflow
from storyseam.writers.plain import printable

_PORT = click.IntRange(0, 65535)
_COUNT = click.IntRange(0, 2**31 - 1)
_POSITIVE = click.IntRange(1, 2**31 - 1)
_SECONDS = click.FloatRange(min=0)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _setting(name: str, kind: Any, description: str) -> Callable[[Any], Any]:
    """A field of ``Options``. As in TF Serving, a switch takes an optional ``=true|false``."""
    switch: dict[str, Any] = {"is_flag": False, "flag_value": True} if kind is bool else {}
    default = getattr(Options, name)
    return click.option(
        f"--{name}", type=kind, default=default, show_default=True, help=description, **switch
    )


@click.command("serve")
@model_option
@_setting("host", str, "The address to listen on; 0.0.0.0 is every interface.")
@_setting("port", _PORT, "The gRPC port; 0 takes a free one.")
@_setting("rest_api_port", _PORT, "The REST port; 0 turns REST off.")
@click.option("--model_name", help="The name for --model_base_path.  [default: default]")
@click.option("--model_base_path", metavar="DIR", help="Serve one model's numbered versions.")
@_setting("model_config_file", _FILE, "Serve these models, with version policies and labels.")
@_setting("model_config_file_poll_wait_seconds", _SECONDS, "Read it again this often; 0 is never.")
@_setting("file_system_poll_wait_seconds", _SECONDS, "Look for versions this often; 0 is never.")
@_setting("allow_version_labels_for_unavailable_models", bool, "Needed for labels at start-up.")
@_setting("enable_model_warmup", bool, "Replay a version's warm-up requests before serving it.")
@_setting("max_num_load_retries", _COUNT, "Try a version that fails to load this many more times.")
@_setting("load_retry_interval_micros", click.IntRange(min=0), "The pause between those tries.")
@_setting("rest_api_timeout_in_ms", _POSITIVE, "The deadline of a REST prediction.")
@_setting("monitoring_config_file", _FILE, "Moves the Prometheus route, or turns it off.")
@_setting("max_request_bytes", _POSITIVE, "Refuse a larger request.")
@_setting("max_sentences", _POSITIVE, "Refuse a request with more sentences.")
@_setting("max_waiting_requests", _COUNT, "Refuse a request when this many are waiting.")
@click.option("--enable_batching", type=bool, is_flag=False, flag_value=True, hidden=True)
@click.option("--batching_parameters_file", hidden=True)
def command(
    model: str | None,
    model_name: str | None,
    model_base_path: str | None,
    rest_api_port: int,
    enable_batching: bool | None,
    batching_parameters_file: str | None,
    **settings: Any,
) -> None:
    """Serve models over TF Serving's gRPC and REST protocols.

    New versions are picked up as they appear. SIGTERM or Ctrl-C lets running requests finish.

    \b
    Example:
      storyseam serve --model runs/news/serving
    """
    if model is not None and (model_base_path or settings["model_config_file"]):
        raise InputError("--model excludes --model_base_path and --model_config_file.")
    if model_name and not (model_base_path or settings["model_config_file"]):
        raise InputError("--model_name needs --model_base_path.")
    if not settings["host"]:  # An empty variable must not open every interface.
        raise InputError("--host is empty. Give an address, such as 127.0.0.1 or 0.0.0.0.")
    if enable_batching or batching_parameters_file:
        click.echo("This server runs each request alone; batching flags have no effect.", err=True)

    if settings["model_config_file"]:
        models = {}
    elif model_base_path:
        models = {model_name or "default": model_base_path}
    else:
        models = _base_paths(model or DEFAULT_MODEL)

    import_tensorflow()
    from storyseam.serving.server.lifecycle import serve

    _log_to_stderr()
    serve(Options(models, rest_api_port=rest_api_port or None, **settings), _announce)


def _base_paths(model: str) -> dict[str, str]:
    """``fast`` is served for any task that the model lacks."""
    location = locate(model)
    found = {} if location in NAMES else served_tasks(location)
    name = location if location in NAMES else DEFAULT_MODEL
    return {task: found.get(task) or _bundled(name, task) for task in TASKS}


def _bundled(name: str, task: Task) -> str:
    from storyseam.components.packaging.bundles import saved_model

    return str(saved_model(name, task).parent)


def _announce(urls: Urls) -> None:
    click.echo(f"Ready on {' and '.join(filter(None, [urls.grpc, urls.rest]))}", err=True)


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(message)s"))
    log = logging.getLogger("storyseam.serving")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
