"""One self-contained page, on which to read, hear and correct a result."""

import base64
import hashlib
import html
import json
import mimetypes
from dataclasses import asdict
from importlib.resources import files
from string import Template

from storyseam.errors import InputError
from storyseam.formats import corpus
from storyseam.result import Result
from storyseam.transcript import Transcript
from storyseam.writers.paragraphs import paragraph_starts
from storyseam.writers.plain import one_line


def render(result: Result, media: str | None = None) -> str:
    """``media`` is the recording's URL, absolute or relative to the page."""
    if media is not None and all(sentence.start is None for sentence in result.sentences):
        raise InputError(
            "--media needs times, and this transcript has none. Leave it out, or give captions "
            "or a recognizer's output."
        )
    data = {
        # The download starts from the input's own sentences, so no guessed turn becomes a label.
        "record": corpus.to_record(Transcript(result.id, result.sentences)),
        "models": dict(result.models),
        "stories": [asdict(story) for story in result.stories],
        "probabilities": [round(value, 3) for value in result.story_probabilities],
        "paragraphs": {first: asdict(p) for first, p in paragraph_starts(result).items()},
    }
    style, script = _asset("page.css"), _asset("page.js")
    return Template(_asset("page.html")).substitute(
        title=html.escape(one_line(result.id)),
        policy=(
            f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
            "media-src http: https: file:"
        ),
        style=style,
        script=script,
        player="" if media is None else _player(media),
        # With no "<" in it, no text can close the element.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _player(url: str) -> str:
    media_type, _ = mimetypes.guess_type(url.partition("?")[0])
    tag = "video" if (media_type or "").startswith("video/") else "audio"
    source = html.escape(one_line(url))
    return f'<{tag} id="player" src="{source}" controls preload="metadata"></{tag}>'
