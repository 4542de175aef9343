"""TF Serving's REST routes."""

import functools
import re
from typing import Any
from urllib.parse import unquote

from aiohttp import web
from google.protobuf import json_format
from tensorflow_serving.apis import model_pb2

from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.status import Code, StatusError, invalid
from storyseam.serving.protocol.versions import version_number
from storyseam.serving.server.http_server import read_body
from storyseam.serving.server.json_tensors import read_request, write_reply
from storyseam.serving.server.service import Service

_ROUTE = re.compile(
    r"/v1/models(?:/(?P<name>[^/:]+))?(?:/versions/(?P<version>[0-9]+)|/labels/(?P<label>[^/:]+))?"
    r"(?P<action>/metadata|:predict|:classify|:regress|)"
)


class RestApi:
    def __init__(self, service: Service) -> None:
        self._service = service

    async def handle(self, request: web.Request) -> web.Response:
        path = request.rel_url.raw_path
        if not path.startswith("/v1/"):
            raise StatusError(Code.NOT_FOUND, f"Not found: {path}")
        route = _ROUTE.fullmatch(path)
        if not route or request.method != ("POST" if ":" in route["action"] else "GET"):
            raise invalid(f"Malformed request: {request.method} {path}")
        spec = _spec_of(route)
        match route["action"]:
            case "":
                return web.json_response(_as_dict(self._service.status(spec)))
            case "/metadata":
                reply = _as_dict(self._service.metadata(spec))
                reply["model_spec"]["signature_name"] = ""
                del reply["metadata"]["signature_def"]["@type"]
                return web.json_response(reply)
            case ":predict":
                return await self._predict(request, spec)
        raise StatusError(Code.UNIMPLEMENTED, "This server implements :predict only.")

    async def _predict(self, request: web.Request, spec: Any) -> web.Response:
        timeout = self._service.options.rest_api_timeout_in_ms / 1000
        body = await read_body(request, timeout)
        work = functools.partial(self._answer, body)
        reply = await self._service.predict(spec, "REST", timeout, work)
        return web.Response(body=reply, content_type="application/json")

    def _answer(self, body: bytes, number: int, model: SavedModel, timeout: float) -> bytes:
        signature, inputs, in_rows = read_request(body, model, self._service.options)
        return write_reply(model.run(signature, inputs, timeout), in_rows)


def _spec_of(route: re.Match[str]) -> Any:
    if not route["name"]:
        raise invalid("Missing model name in request.")
    spec = model_pb2.ModelSpec(name=unquote(route["name"]))
    if route["label"]:
        spec.version_label = unquote(route["label"])
    elif route["version"]:
        if (number := version_number(route["version"])) is None:
            raise invalid(f"Failed to convert version: {route['version']} to numeric.")
        spec.version.value = number
    return spec


def _as_dict(message: Any) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
