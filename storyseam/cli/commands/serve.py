"""``storyseam serve``: the embedded server, or its ``/v1/segment`` in front of another."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import storyseam
from storyseam.bundled import NAMES
from storyseam.cli.options import DEFAULT_MODEL, model_option, parse_headers
from storyseam.cli.titler_options import TitlerSource, titler_options
from storyseam.errors import InputError
from storyseam.models import locate
from storyseam.scorer import TASKS, Task
from storyseam.serving.protocol.versions import served_tasks
from storyseam.serving.server.options import Options
from storyseam.serving.tensorflow_import import import_tensorflow
from storyseam.titles import Describer
from storyseam.writers.plain import printable

_PORT = click.IntRange(0, 65535)
_COUNT = click.IntRange(0, 2**31 - 1)
_POSITIVE = click.IntRange(1, 2**31 - 1)
_SECONDS = click.FloatRange(min=0)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
#: What still applies when another server holds the models.
_WITH_A_BACKEND = (
    "backend",
    "segment_",
    "titler",
    "host",
    "rest_api_",
    "max_request_bytes",
    "max_sentences",
    "max_waiting_requests",
)


def _setting(name: str, kind: Any, description: str) -> Callable[[Any], Any]:
    """A field of ``Options``. As in TF Serving, a switch takes an optional ``=true|false``."""
    switch: dict[str, Any] = {"is_flag": False, "flag_value": True} if kind is bool else {}
    default = getattr(Options, name)
    return click.option(
        f"--{name}", type=kind, default=default, show_default=True, help=description, **switch
    )


@click.command("serve")
@model_option
@click.option(
    "--backend",
    metavar="URL",
    help="Load no model: serve /v1/segment alone, with scores from the TF Serving at "
    "grpc://host:port or http://host:port.",
)
@click.option(
    "--backend_header",
    multiple=True,
    callback=parse_headers,
    metavar="'NAME: VALUE'",
    help="Send this header to the backend. May be repeated.",
)
@click.option("--backend_ca_file", type=_FILE, help="Trust these certificates for its TLS.")
@_setting("segment_model", str, "For /v1/segment, a model not named stories or speakers.")
@_setting("segment_label", str, "For /v1/segment, this version's label, not the newest.")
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
@_setting("rest_api_timeout_in_ms", _POSITIVE, "The deadline of a REST request.")
@_setting("monitoring_config_file", _FILE, "Moves the Prometheus route, or turns it off.")
@_setting("max_request_bytes", _POSITIVE, "Refuse a larger request.")
@_setting("max_sentences", _POSITIVE, "Refuse a request with more sentences.")
@_setting("max_waiting_requests", _COUNT, "Refuse a request when this many are waiting.")
@click.option("--enable_batching", type=bool, is_flag=False, flag_value=True, hidden=True)
@click.option("--batching_parameters_file", hidden=True)
@titler_options
def command(
    model: str | None,
    backend: str | None,
    backend_header: dict[str, str] | None,
    backend_ca_file: Path | None,
    titler: TitlerSource,
    model_name: str | None,
    model_base_path: str | None,
    rest_api_port: int,
    enable_batching: bool | None,
    batching_parameters_file: str | None,
    **settings: Any,
) -> None:
    """Serve stories at POST /v1/segment, and scores over TF Serving's gRPC and REST protocols.

    New versions are picked up as they appear. SIGTERM or Ctrl-C lets running requests finish.

    \b
    Examples:
      storyseam serve --model runs/news/serving
      storyseam serve --backend grpc://127.0.0.1:8500 --rest_api_port 8502
      curl --data-binary @show.vtt 'http://127.0.0.1:8501/v1/segment?format=json'
    """
    if not settings["host"]:  # An empty variable must not open every interface.
        raise InputError("--host is empty. Give an address, such as 127.0.0.1 or 0.0.0.0.")
    options = Options(rest_api_port=rest_api_port or None, **settings)
    _log_to_stderr()
    if backend is not None:
        _serve_in_front(backend, backend_header, backend_ca_file, titler, options)
        return
    if backend_header or backend_ca_file:
        raise InputError("--backend_header and --backend_ca_file need --backend URL.")
    if model is not None and (model_base_path or settings["model_config_file"]):
        raise InputError("--model excludes --model_base_path and --model_config_file.")
    if model_name and not (model_base_path or settings["model_config_file"]):
        raise InputError("--model_name needs --model_base_path.")
    if enable_batching or batching_parameters_file:
        click.echo("This server runs each request alone; batching flags have no effect.", err=True)

    describer = Describer.of(titler.choice(), None)
    if model_base_path and not options.model_config_file:
        name = model_name or "default"
        chosen = options.segment_model or name
        options = replace(options, models={name: model_base_path}, segment_model=chosen)
    elif not options.model_config_file:
        options = _with_models(options, model or DEFAULT_MODEL)

    import_tensorflow()
    from storyseam.serving.server.lifecycle import serve

    serve(options, lambda urls: _announce(urls.grpc, urls.rest), describer)


def _serve_in_front(
    backend: str,
    headers: dict[str, str] | None,
    ca_file: Path | None,
    titler: TitlerSource,
    options: Options,
) -> None:
    from storyseam.serving.server.front import serve_in_front

    context = click.get_current_context()
    for name in context.params:
        given = context.get_parameter_source(name) is not ParameterSource.DEFAULT
        if given and not name.startswith(_WITH_A_BACKEND):
            raise InputError(f"--{name} does not go with --backend, which holds the models.")
    if options.rest_api_port is None:
        raise InputError("--backend serves REST alone, so --rest_api_port cannot be 0.")
    with storyseam.connect(
        backend,
        name=options.segment_model,
        label=options.segment_label,
        timeout=min(options.rest_api_timeout_in_ms / 1000, 86_400),
        headers=headers,
        ca_file=ca_file,
        titler=titler.choice(),
    ) as segmenter:
        serve_in_front(segmenter, options, _announce)


def _with_models(options: Options, model: str) -> Options:
    """``fast`` is served for any task that the model lacks."""
    location = locate(model)
    found = {} if location in NAMES else served_tasks(location)
    name = location if location in NAMES else DEFAULT_MODEL
    models: dict[str, str] = {task: found.get(task) or _bundled(name, task) for task in TASKS}
    fast = tuple(task for task in TASKS if task not in found and name == DEFAULT_MODEL)
    return replace(options, models=models, bundled_fast=fast)


def _bundled(name: str, task: Task) -> str:
    from storyseam.components.packaging.bundles import saved_model

    return str(saved_model(name, task).parent)


def _announce(*urls: str | None) -> None:
    click.echo(f"Ready on {' and '.join(filter(None, urls))}", err=True)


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
