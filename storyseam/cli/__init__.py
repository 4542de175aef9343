"""The command line: finds the commands, and ends each one the same way."""

import atexit
import gc
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from storyseam.cli import commands
from storyseam.cli.streams import guard_standard_streams
from storyseam.errors import StoryseamError
from storyseam.writers.plain import printable

# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


class Failure(click.ClickException):
    """One message on standard error, and no traceback."""

    exit_code = 2

    def format_message(self) -> str:
        return printable(self.message)


class _Commands(click.Group):
    """Imports a command only when it is asked for, and ends each one the same way."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{commands.__name__}.{cmd_name}").command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        guard_standard_streams()
        # Or Python would search all its objects for garbage on the way out, which takes 0.1 s.
        atexit.register(gc.freeze)
        try:
            return super().main(*args, **kwargs)
        except StoryseamError as error:  # From --help or --version, which no command runs.
            Failure(str(error)).show()
            sys.exit(Failure.exit_code)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StoryseamError as error:
            raise Failure(str(error)) from None
        except ModuleNotFoundError as error:
            # Whatever the plain install lacks, other than our own code, is part of the extra.
            if error.name is None or error.name.startswith("storyseam"):
                raise
            raise Failure(
                f"This needs the [pipeline] extra ({error.name} is not installed). "
                'In a clone of storyseam, run: pip install ".[pipeline]"'
            ) from None
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            ctx.exit(PIPE_CLOSED)


@click.group("storyseam", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="storyseam", message="%(package)s %(version)s")
def main() -> None:
    """Find story boundaries and speaker changes in transcripts, from the text alone.

    \b
    Example:
      storyseam segment show.vtt -o chapters.vtt

    \b
    Shell completion (for zsh, zsh_source):
      eval "$(_STORYSEAM_COMPLETE=bash_source storyseam)"
    """
