"""One self-contained page, on which to read, hear, correct and publish a result."""

import base64
import hashlib
import html
import json
import mimetypes
from importlib.resources import files
from string import Template
from typing import Any

from storyseam.errors import InputError
from storyseam.formats import corpus
from storyseam.result import Result
from storyseam.text.languages import turns_are_guessed
from storyseam.transcript import KINDS, Transcript
from storyseam.writers.page import bundle
from storyseam.writers.paragraphs import PARAGRAPH_WORDS, spaces_after
from storyseam.writers.plain import one_line


def render(result: Result, media: str | None = None, *, only_stories: bool = False) -> str:
    """``media`` is the recording's URL, absolute or relative to the page.

    The page shows every kind. ``only_stories`` is how its chapter lists start out.
    """
    if media is not None and all(sentence.start is None for sentence in result.sentences):
        raise InputError(
            "--media needs times, and this transcript has none. Leave it out, or give captions "
            "or a recognizer's output."
        )
    data = _data(result) | {"onlyStories": only_stories}
    style, script = _asset("page.css"), bundle.script()
    return Template(_asset("page.html")).substitute(
        language=html.escape(one_line(result.language or "en")),
        title=html.escape(one_line(result.id)),
        policy=(
            f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
            "media-src http: https: file: blob:"
        ),
        style=style,
        script=script,
        player=_player(media),
        # With no "<" in it, no text can close the element.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
    )


def _data(result: Result) -> dict[str, Any]:
    """``PageData`` in script/types.d.ts."""
    # Where no model would guess turns, that none did says nothing of the input's.
    had_all_turns = "speakers" not in result.models and turns_are_guessed(result.language)
    # The download starts from the input's own sentences, so no guessed turn becomes a label.
    transcript = Transcript(
        result.id,
        result.sentences,
        language=result.language,
        all_turns_marked=bool(result.turns) and had_all_turns,
    )
    labelled = set(transcript.story_starts())
    return {
        "record": corpus.to_record(transcript),
        "fingerprint": _digest(json.dumps([result.id, *(s.text for s in result.sentences)])),
        "models": dict(result.models),
        "stories": [
            {
                "id": number,
                "first": story.first_sentence,
                # A boundary that was kept from the input is not the model's.
                "confidence": (
                    None
                    if story.confidence == 1 and story.first_sentence in labelled
                    else story.confidence
                ),
                "title": story.title,
                "kind": story.kind,
                "keywords": story.keywords,
                "summary": story.summary,
            }
            for number, story in enumerate(result.stories)
        ],
        "turns": [{"first": turn.first_sentence, "speaker": turn.speaker} for turn in result.turns],
        "probabilities": [round(value, 3) for value in result.story_probabilities],
        "wordCounts": [sentence.word_count for sentence in result.sentences],
        "spacesAfter": spaces_after(result),
        "paragraphWords": PARAGRAPH_WORDS,
        "kindNames": {kind: kind.capitalize() for kind in KINDS},
    }


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


def _player(url: str | None) -> str:
    """Without a recording, it waits for one to be chosen."""
    if url is None:
        return '<audio id="player"></audio>'
    media_type, _ = mimetypes.guess_type(url.partition("?")[0])
    tag = "video" if (media_type or "").startswith("video/") else "audio"
    source = html.escape(one_line(url))
    return f'<{tag} id="player" src="{source}" preload="metadata" playsinline></{tag}>'
