"""Choose the layout that reads a JSON document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from storyseam.formats.recognizers.layouts import LAYOUTS, LAYOUTS_BY_DOCUMENT, SEGMENTS, Layout
from storyseam.formats.recognizers.paths import get, walk, with_plain_keys

NAMES = tuple(dict.fromkeys(each.name for each in (*LAYOUTS, *LAYOUTS_BY_DOCUMENT.values())))

#: A sign is looked for in this many items, and an unknown layout's list this far down.
_SAMPLE, _DEEPEST = 100, 4


class Found(NamedTuple):
    layout: Layout
    documents: list[Any]
    #: Each with the list item that it lies in.
    items: list[tuple[Any, Any]]


def is_corpus_record(value: Any) -> bool:
    """Some services also list ``sentences``, but time them in their own way."""
    if not isinstance(value, dict) or "sentences" not in value:
        return False
    first = with_plain_keys(get(value, "sentences.0"))
    is_assemblyai = "audio_duration" in value and get(first, "confidence") is not None
    has_other_times = get(first, "start") is None and get(first, "start_time") is not None
    return not (is_assemblyai or has_other_times) or "format_version" in value


def choose(values: Sequence[Any], name: str | None = None) -> Found | None:
    """``values`` are one document, a list's items or JSON Lines. ``name`` is their format."""
    documents = with_plain_keys(list(values))
    if not documents:
        return None
    if found := _known(documents, name):
        return found
    # A job's record or a webhook's message holds the service's own document.
    if len(documents) == 1 and isinstance(documents[0], dict):
        for inner in list(documents[0].values())[:_SAMPLE]:
            if isinstance(inner, dict) and (found := _known([inner], name)):
                return found
    if name not in (None, SEGMENTS.name):
        return None
    # An unknown service. Its fullest timed list is the speech, or else the documents are segments.
    timed = (
        found
        for path in _lists(documents[0], "", _DEEPEST)
        if (found := _fitted(replace(SEGMENTS, items=path), documents)) and _is_timed(found)
    )
    whole = _fitted(replace(SEGMENTS, items="$"), documents)
    if whole and len(documents) > 1 and _is_timed(whole):
        return whole
    if chosen := max(timed, key=_fullness, default=whole):
        return chosen
    is_silent = get(documents[0], "segments | transcription | results.items") == []
    return Found(SEGMENTS, documents, []) if is_silent else None


def _known(documents: list[Any], name: str | None) -> Found | None:
    vouched = [
        replace(layout, items=f"{layout.items} | $") if name else layout
        for sign, layout in LAYOUTS_BY_DOCUMENT.items()
        if name or get(documents[0], sign) is not None
    ]
    for layout in (*vouched, *LAYOUTS):
        if name in (None, layout.name) and (found := _fitted(layout, documents, bool(name))):
            return found
    return None


def _fitted(layout: Layout, documents: list[Any], is_named: bool = False) -> Found | None:
    sign = layout.text if is_named else layout.sign
    for path in layout.items.split("|"):
        items = walk(documents, path)
        sample = [item for item, _ in items[:_SAMPLE]]
        has_text = layout.has_silences or any(
            type(get(each, layout.text)) is str for each in sample
        )
        if has_text and any(get(item, sign) is not None for item in sample):
            if layout.revise:
                revised = layout.revise([item for item, _ in items if isinstance(item, dict)])
                items = [(item, None) for item in revised]
            return Found(layout, documents, items)
    return None


def _lists(value: Any, path: str, depth: int) -> Iterator[str]:
    """The paths to lists of objects, going by the first item of each."""
    if isinstance(value, list) and value and depth:
        if isinstance(value[0], dict):
            yield f"{path}*"
        yield from _lists(value[0], f"{path}*.", depth - 1)
    elif isinstance(value, dict) and depth:
        for key in [key for key in value if key.isalnum()][:_SAMPLE]:
            yield from _lists(value[key], f"{path}{key}.", depth - 1)


def _is_timed(found: Found) -> bool:
    return any(get(item, SEGMENTS.start) is not None for item, _ in found.items[:_SAMPLE])


def _fullness(found: Found) -> float:
    """Characters of speech. Of two lists with the same words, the one with speakers counts more."""
    texts = (get(item, SEGMENTS.text) for item, _ in found.items)
    has_speakers = get(found.items[0][0], SEGMENTS.speaker) is not None
    return sum(len(text) for text in texts if isinstance(text, str)) * (1.1 if has_speakers else 1)
