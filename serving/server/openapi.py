"""The OpenAPI description of ``/v1/segment``, made from the code that answers it."""

import json
from dataclasses import fields
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from storyseam.result import RESULT_FORMAT_VERSION, Story, Turn
from storyseam.serving.server.segment_query import PARAMETERS, Parameter
from storyseam.writers import FORMATS

SEGMENT_PATH = "/v1/segment"
DESCRIPTION_PATH = "/v1/openapi.json"
WARNING_HEADER = "Storyseam-Warning"

_JSON, _JSON_LINES = "application/json", "application/x-ndjson"
_MEDIA_TYPES = {
    "json": _JSON,
    "csv": "text/csv",
    "markdown": "text/markdown",
    "vtt": "text/vtt",
    "podcast": "application/json+chapters",
    "html": "text/html",
}
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_ERRORS = {
    "400": "The transcript or a parameter cannot be used.",
    "413": "The body has too many bytes, packed or unpacked, or too many sentences.",
    "500": "The model is at fault.",
    "503": "The queue is full, or the model or its server is not available. Try again.",
    "504": "The work outlasted the server's deadline.",
}
_ABOUT = {
    "first_sentence": "An index into sentences, from 0.",
    "last_sentence": "Its last sentence, which belongs to it.",
    "start": "Seconds, or null if the input has no times.",
    "confidence": "The probability that a boundary lies at its start.",
    "speaker": "The name that the input gives, if any.",
    "time_estimated": "Present if the times were estimated from a longer cue.",
    "offsets": "In plain text, the sentence's first character and the one after its last.",
    "story_probability": "The probability that a story begins at this sentence.",
    "language": "A BCP 47 code, if the language is known.",
    "models": "For each task that a model did, its name/version.",
}


def media_type(format_name: str, results: int = 1) -> str:
    found = _MEDIA_TYPES.get(format_name, "text/plain")
    return _JSON_LINES if found == _JSON and results > 1 else found


def description() -> dict[str, Any]:
    """In version 3.0, which more generators of clients read than 3.1."""
    texts = sorted({*map(media_type, FORMATS), _JSON_LINES} - {_JSON})
    success = {
        "description": "What `storyseam segment` prints. A corpus gives a result for each line.",
        "headers": {
            WARNING_HEADER: {
                "description": "One for each doubt about the input or the result.",
                "schema": _schema(str),
            }
        },
        "content": {_JSON: {"schema": _named("Result")}}
        | {name: {"schema": _schema(str)} for name in texts},
    }
    errors = {
        status: {"description": cause, "content": {_JSON: {"schema": _named("Error")}}}
        for status, cause in _ERRORS.items()
    }
    operation = {
        "operationId": "segment",
        "summary": "Find the stories and speaker turns in a transcript.",
        "parameters": [_parameter(each) for each in PARAMETERS.values()],
        "requestBody": {
            "description": "A file's bytes, in any input format, which its content decides.",
            "required": True,
            "content": {
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
                "text/plain": {"schema": _schema(str)},
            },
        },
        "responses": {"200": success, **errors},
    }
    return {
        "openapi": "3.0.3",
        "info": {"title": "storyseam", "version": "1"},
        "servers": [{"url": "/"}],
        "paths": {SEGMENT_PATH: {"post": operation}},
        "components": {"schemas": _schemas()},
    }


def _parameter(parameter: Parameter) -> dict[str, Any]:
    schema = _schema(parameter.kind)
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.default is not None:
        schema["default"] = parameter.default
    about = {"name": parameter.name, "in": "query", "description": parameter.description}
    return about | {"schema": schema}


def _schemas() -> dict[str, Any]:
    """As ``Result.to_dict`` lays a result out."""
    sentence = {"text": str, "start": float | None, "end": float | None, "story_probability": float}
    result = {
        "format_version": {"type": "integer", "enum": [RESULT_FORMAT_VERSION]},
        "id": str,
        "language": str | None,
        "models": {"type": "object", "additionalProperties": _schema(str)},
        "sentences": {"type": "array", "items": _named("Sentence")},
        "stories": {"type": "array", "items": _named("Story")},
        "turns": {"type": "array", "items": _named("Turn")},
    }
    return {
        "Result": _object(result),
        "Sentence": _object(sentence, time_estimated=bool, offsets=tuple[int, int]),
        "Story": _object(_fields(Story)),
        "Turn": _object(_fields(Turn)),
        "Error": _object({"error": str}),
    }


def _fields(span: type) -> dict[str, Any]:
    hints = get_type_hints(span)
    return {field.name: hints[field.name] for field in fields(span)}


def _object(required: dict[str, Any], **optional: Any) -> dict[str, Any]:
    properties = {
        name: _schema(kind) | ({"description": _ABOUT[name]} if name in _ABOUT else {})
        for name, kind in (required | optional).items()
    }
    return {"type": "object", "required": list(required), "properties": properties}


def _schema(kind: Any) -> dict[str, Any]:
    if isinstance(kind, dict):
        return kind
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _schema(arguments[0]) | {"nullable": True}
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": _schema(arguments[0])}
    # Without a format, generators take a 32-bit float, which loses an hour's milliseconds.
    return {"type": _TYPES[kind]} | ({"format": "double"} if kind is float else {})


def _named(schema: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{schema}"}


def as_json() -> str:
    return json.dumps(description(), indent=2) + "\n"


if __name__ == "__main__":
    print(as_json(), end="")
