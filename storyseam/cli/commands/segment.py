"""``storyseam segment``: stories and turns, for each transcript of each file."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

import click
from tqdm import tqdm

from storyseam import formats
from storyseam.cli import Failure
from storyseam.cli.options import (
    ModelSource,
    model_options,
    read_options,
    segment_options,
)
from storyseam.cli.output import Inputs, is_folder, writing
from storyseam.cli.titler_options import TitlerSource, titler_options
from storyseam.errors import InputError, LanguageWarning
from storyseam.formats import ReadOptions
from storyseam.options import Options
from storyseam.transcript import Transcript
from storyseam.writers import FORMATS, configured, format_of
from storyseam.writers.chapters import ChapterWarning
from storyseam.writers.plain import printable


@click.command("segment")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option(
    "-o",
    "--output",
    default="-",
    type=click.Path(readable=False),
    metavar="PATH",
    help="Write to this file. A folder (DIR/) gets a file for each transcript.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    help="What to write (default: by the extension of -o, or text).",
)
@click.option("--media", metavar="PATH|URL", help="The recording, for the html page to play.")
@click.option(
    "--only-stories",
    is_flag=True,
    help="Leave openings, breaks and closings out of tables; in chapters, join them to a story.",
)
@read_options
@segment_options
@model_options
@titler_options
def command(
    files: tuple[str, ...],
    output: str,
    format_name: str | None,
    media: str | None,
    only_stories: bool,
    reading: ReadOptions,
    options: Options,
    source: ModelSource,
    titler: TitlerSource,
) -> None:
    """Find the stories and speaker turns in transcripts.

    A FILE holds captions, a recognizer's output, plain text or a corpus; - is standard input.
    If one cannot be used, the others are still done, and the exit status is 2.

    \b
    Examples:
      storyseam segment show.vtt
      storyseam segment show.vtt --format youtube --min-seconds 60
      storyseam segment show.vtt --media show.mp3 -o show.html
      storyseam segment show.corrected.jsonl --keep-stories --format youtube
      storyseam segment *.srt --format podcast -o chapters/
    """
    format_name = format_name or _format_for(output)
    media_url = None if media is None else _media_url(media, output)
    form = configured(format_name, only_stories=only_stories, media=media_url)
    only_one = None
    if form.separator is None and not is_folder(output):
        only_one = f"{format_name} holds one transcript. Use -o DIR/ to get a file for each."
    if media is not None:
        only_one = "--media is the recording of one transcript. Run once for each."
    if only_one and len(files) > 1:
        raise InputError(f"There are {len(files)} files, but {only_one}")

    def read(file: str) -> list[Transcript]:
        transcripts = formats.read_all(file, reading)
        if only_one and len(transcripts) > 1:
            raise InputError(f"{file} has {len(transcripts)} transcripts, but {only_one}")
        _tell_of_own_stories(file, transcripts, options.keep_stories)
        return transcripts

    inputs = Inputs([*files, media] if media else files)
    with writing(output, form, inputs) as write, source.open(titler.choice()) as segmenter:

        def segment(transcript: Transcript) -> None:
            result = segmenter.segment(transcript, **asdict(options))
            text = form.render(result)
            with tqdm.external_write_mode():
                write(result, text)

        all_done = _for_each_transcript(files, read, segment)
    if not all_done:
        sys.exit(Failure.exit_code)


def _for_each_transcript(
    files: tuple[str, ...],
    read: Callable[[str], list[Transcript]],
    segment: Callable[[Transcript], None],
) -> bool:
    """Go on past bad input, and return whether there was none. Other errors end the run."""
    all_done = True
    total, told = len(files), set[str]()
    with tqdm(total=total, unit="transcript", leave=False, disable=None) as progress:
        for file in files:
            try:
                transcripts = read(file)
            except InputError as error:
                _tell(f"Error: {error}")
                transcripts, all_done = [], False
            total += len(transcripts) - 1
            progress.total = total
            for transcript in transcripts:
                name = "stdin" if file == "-" else file
                if len(transcripts) > 1:
                    name += f" ({transcript.id})"
                for warning in transcript.warnings:
                    _tell(f"Warning: {name}: {warning}")
                try:
                    with _telling_warnings(name, told):
                        segment(transcript)
                except InputError as error:
                    _tell(f"Error: {name}: {error}")
                    all_done = False
                progress.update()
    return all_done


def _tell_of_own_stories(file: str, transcripts: list[Transcript], keep: bool) -> None:
    """Once for a file, which may be a corpus of thousands."""
    name = "stdin" if file == "-" else file
    without = sum(not transcript.has_stories for transcript in transcripts)
    if keep and without:
        where = f" in {without:,} of {len(transcripts):,} transcripts" if transcripts[1:] else ""
        _tell(f"Warning: {name}: it has no stories of its own{where}, so the model found them.")
    elif not keep and without < len(transcripts):
        _tell(f"Note: {name}: its own stories were ignored. Add --keep-stories to keep them.")


@contextmanager
def _telling_warnings(name: str, told: set[str]) -> Iterator[None]:
    """What holds for a language is told once, since a corpus may have thousands in it."""
    with warnings.catch_warnings(record=True, action="always", category=ChapterWarning) as caught:
        yield
    for warning in caught:
        if warning.category is LanguageWarning:  # Its subclass is about one file.
            if str(warning.message) in told:
                continue
            told.add(str(warning.message))
        _tell(f"Warning: {name}: {warning.message}")


def _tell(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)


def _format_for(output: str) -> str:
    if is_folder(output) or not Path(output).suffix:
        return "text"
    if name := format_of(output):
        return name
    extensions = ", ".join(form.extensions[0] for form in FORMATS.values())
    raise InputError(f"{output}: its extension is none of {extensions}. Add --format.")


def _media_url(media: str, output: str) -> str:
    """A path becomes relative to the page, so that the two can be moved together."""
    if media.lower().startswith(("http://", "https://")):
        return media
    if not os.path.isfile(media):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise InputError(f"{media}: no such file. --media takes a file, or an http(s) URL.")
    recording = Path(media).parent.resolve() / Path(media).name
    if output == "-":
        return recording.as_uri()
    folder = Path(output) if is_folder(output) else Path(output).parent
    return quote(os.fsencode(Path(os.path.relpath(recording, folder.resolve())).as_posix()))
