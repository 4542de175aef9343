"""TF Serving's REST routes."""

import asyncio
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
from storyseam.serving.server.json_tensors import read_request, write_reply
from storyseam.serving.server.service import Service, shortened

_ROUTE = re.compile(
    r"/v1/models(?:/(?P<name>[^/:]+))?(?:/versions/(?P<version>[0-9]+)|/labels/(?P<label>[^/:]+))?"
    r"(?P<action>/metadata|:predict|:classify|:regress|)"
)
_HTTP_STATUS = {
    Code.INVALID_ARGUMENT: 400,
    Code.FAILED_PRECONDITION: 400,
    Code.OUT_OF_RANGE: 400,
    Code.NOT_FOUND: 404,
    Code.RESOURCE_EXHAUSTED: 429,
    Code.UNIMPLEMENTED: 501,
    Code.UNAVAILABLE: 503,
    Code.DEADLINE_EXCEEDED: 504,
}


class RestApi:
    def __init__(self, service: Service, metrics_path: str | None) -> None:
        self._service = service
        self._metrics_path = metrics_path
        self._handlers: set[asyncio.Task[Any] | None] = set()
        self._draining = False
        self.app = web.Application(client_max_size=service.options.max_request_bytes)
        self.app.router.add_route("*", "/{path:.*}", self._handle)

    async def drain(self) -> None:
        """Wait for the requests that have begun. aiohttp's own shutdown drops their uploads."""
        self._draining = True
        if handlers := [handler for handler in self._handlers if handler]:
            await asyncio.wait(handlers)

    async def _handle(self, request: web.Request) -> web.Response:
        if self._draining:
            return _error(503, "The server is shutting down.")
        self._handlers.add(handler := asyncio.current_task())
        try:
            return await self._route(request)
        except StatusError as error:
            return _error(_HTTP_STATUS.get(error.code, 500), shortened(error))
        except web.HTTPRequestEntityTooLarge:
            limit = request.client_max_size
            return _error(413, f"The request is over {limit} bytes (--max_request_bytes).")
        finally:
            self._handlers.discard(handler)

    async def _route(self, request: web.Request) -> web.Response:
        path = request.rel_url.raw_path
        if request.path == self._metrics_path:
            return web.Response(text=self._service.metrics())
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
        if (size := request.content_length or 0) > request.client_max_size:
            raise web.HTTPRequestEntityTooLarge(request.client_max_size, size)
        timeout = self._service.options.rest_api_timeout_in_ms / 1000
        try:
            body = await asyncio.wait_for(request.read(), timeout)
        except TimeoutError:
            raise StatusError(Code.DEADLINE_EXCEEDED, "Timed out waiting for the body.") from None
        except (web.RequestPayloadError, ConnectionError):
            raise invalid("The body is cut short, or not in its Content-Encoding.") from None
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


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)
