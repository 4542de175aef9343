"""Options that several commands share. Each decorator hands its command one object.

::

    @click.command()
    @model_options
    @segment_options
    def command(source: ModelSource, options: Options) -> None:
        with source.open() as segmenter:
            segmenter.segment(transcript, **asdict(options))
"""

from collections.abc import Callable
from dataclasses import Field, dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

import click

import storyseam
from storyseam.errors import InputError
from storyseam.formats import ReadOptions
from storyseam.options import Limits, Options

if TYPE_CHECKING:
    from storyseam.segmenter import Segmenter
    from storyseam.titles.describer import TitlerChoice

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

DEFAULT_MODEL = "fast"
DEFAULT_TIMEOUT = 30.0


@dataclass(frozen=True)
class ModelSource:
    """Where the scores come from: a model in this process, or a server."""

    model: str | None
    server: str | None
    server_model: str | None
    server_version: int | None
    server_label: str | None
    timeout: float | None
    header: dict[str, str] | None
    ca_file: str | None

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout < float("inf"):
            raise InputError(f"--timeout is {self.timeout}, but must be some seconds above 0.")
        if self.server is None:
            for name, value in vars(self).items():
                if name != "model" and value is not None:
                    raise InputError(f"--{name.replace('_', '-')} needs --server URL.")
        elif self.model is not None:
            raise InputError(
                "--model and --server exclude each other. "
                "To choose among a server's models, use --server-model NAME."
            )

    def open(self, titler: "TitlerChoice" = None) -> "Segmenter":
        if self.server is None:
            return storyseam.load(
                DEFAULT_MODEL if self.model is None else self.model, titler=titler
            )
        return storyseam.connect(
            self.server,
            name=self.server_model,
            version=self.server_version,
            label=self.server_label,
            timeout=self.timeout or DEFAULT_TIMEOUT,
            headers=self.header,
            ca_file=self.ca_file,
            titler=titler,
        )


def _grouped(argument: str, group: type, *options: Decorator) -> Decorator:
    """Add ``options`` to a command, and pass their values as one dataclass named ``argument``."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def with_group(*args: Any, **values: Any) -> Any:
            members = {field.name: values.pop(field.name) for field in fields(group)}
            return command(*args, **values, **{argument: group(**members)})

        decorated: Callable[..., Any] = with_group
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def flags_of(group: type, argument: str) -> Decorator:
    """A flag for each field that ``options.option`` declares in a dataclass."""
    kinds = get_type_hints(group)
    return _grouped(argument, group, *(_flag(field, kinds[field.name]) for field in fields(group)))


def _flag(field: Field, annotation: Any) -> Decorator:
    name, about = field.name.replace("_", "-"), field.metadata
    if annotation is bool:
        flag, value = (f"--no-{name}", False) if field.default else (f"--{name}", True)
        return click.option(
            flag,
            field.name,
            is_flag=True,
            flag_value=value,
            default=field.default,
            help=about["help"],
        )
    kind, *_ = get_args(annotation) or [annotation]
    return click.option(
        f"--{name}",
        type=click.Choice(about["choices"]) if about["choices"] else kind,
        default=field.default,
        show_default=field.default is not None,
        metavar=about["metavar"],
        help=about["help"],
    )


def parse_headers(
    ctx: click.Context, param: click.Parameter, lines: tuple[str, ...]
) -> dict[str, str] | None:
    headers = {}
    for line in lines:
        name, colon, value = line.partition(":")
        if not (colon and name.strip()):
            # The line is not shown: it may hold a secret.
            raise click.BadParameter("write it as 'Name: value'.")
        headers[name.strip()] = value.strip()
    return headers or None


model_option = click.option(
    "--model",
    metavar="NAME|DIR",
    help="fast (the default), accurate, multilingual, a pipeline's serving folder, or "
    "models:/NAME@ALIAS. The first two leave other languages to the third.",
)

model_options = _grouped(
    "source",
    ModelSource,
    model_option,
    click.option(
        "--server", metavar="URL", help="Score on a server: grpc://host:port or http://host:port."
    ),
    click.option("--server-model", metavar="NAME", help="The model's name on the server."),
    click.option(
        "--server-version",
        type=click.IntRange(min=0),
        metavar="N",
        help="The model's version on the server (default: the newest).",
    ),
    click.option("--server-label", metavar="LABEL", help="A version's label, such as stable."),
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"How long to wait for the server (default: {DEFAULT_TIMEOUT:g}).",
    ),
    click.option(
        "--header",
        multiple=True,
        callback=parse_headers,
        metavar="'NAME: VALUE'",
        help="Send this header to the server. May be repeated.",
    ),
    click.option(
        "--ca-file",
        type=click.Path(exists=True, dir_okay=False),
        help="Trust these certificates (PEM) for the server's TLS.",
    ),
)

read_options = flags_of(ReadOptions, "reading")
limit_options = flags_of(Limits, "limits")
segment_options = flags_of(Options, "options")

set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override a key of the config; the value is YAML. May be repeated.",
)
