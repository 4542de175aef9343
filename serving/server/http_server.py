"""The REST port: listen, turn errors into replies, and let requests finish at the end."""

import asyncio
import contextlib
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

from aiohttp import web

from storyseam.errors import InputError
from storyseam.serving.protocol.status import Code, StatusError, invalid, shortened
from storyseam.serving.server.options import Options

Handler = Callable[[web.Request], Awaitable[web.Response]]

DRAIN_SECONDS = 30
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


class TooLargeError(StatusError):
    """Status 413. Unlike after a 429, it is no use to send the request again."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.RESOURCE_EXHAUSTED, message)


class HttpServer:
    """``routes`` are by path, and ``otherwise`` takes every other request."""

    def __init__(self, routes: Mapping[str, Handler], otherwise: Handler, options: Options) -> None:
        self._routes, self._otherwise, self._options = routes, otherwise, options
        self._handlers: set[asyncio.Task[Any] | None] = set()
        self._draining = False
        app = web.Application(client_max_size=options.max_request_bytes)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[str | None]:
        """Yields the URL, or None if REST is off."""
        host, port = self._options.host, self._options.rest_api_port
        await self._runner.setup()
        try:
            if port is not None:
                try:
                    await web.TCPSite(self._runner, host, port).start()
                except OSError:
                    raise cannot_listen(host, port, "--rest_api_port") from None
            yield None if port is None else f"http://{address(host, self._runner.addresses[0][1])}"
        finally:
            await self._runner.cleanup()

    async def drain(self) -> None:
        """Wait for the requests that have begun. aiohttp's own shutdown drops their uploads."""
        for site in self._runner.sites:
            await site.stop()
        self._draining = True
        if handlers := [handler for handler in self._handlers if handler]:
            await asyncio.wait(handlers, timeout=DRAIN_SECONDS)

    async def _handle(self, request: web.Request) -> web.Response:
        if self._draining:
            return error_reply(503, "The server is shutting down.")
        self._handlers.add(handler := asyncio.current_task())
        try:
            return await self._routes.get(request.path, self._otherwise)(request)
        except TooLargeError as error:
            return error_reply(413, str(error))
        except StatusError as error:
            return error_reply(_HTTP_STATUS.get(error.code, 500), shortened(error))
        finally:
            self._handlers.discard(handler)


async def read_body(request: web.Request, timeout: float) -> bytes:
    limit = request.client_max_size
    too_large = TooLargeError(f"The request is over {limit} bytes (--max_request_bytes).")
    if (request.content_length or 0) > limit:
        raise too_large
    try:
        return await asyncio.wait_for(request.read(), timeout)
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise StatusError(Code.DEADLINE_EXCEEDED, "Timed out waiting for the body.") from None
    except (web.RequestPayloadError, ConnectionError):
        raise invalid("The body is cut short, or not in its Content-Encoding.") from None


def text_route(text: Callable[[], str], content_type: str = "text/plain") -> Handler:
    async def handle(request: web.Request) -> web.Response:
        return web.Response(text=text(), content_type=content_type)

    return handle


def error_reply(status: int, message: str, **headers: str) -> web.Response:
    return web.json_response({"error": message}, status=status, headers=headers)


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def cannot_listen(host: str, port: int, flag: str) -> InputError:
    return InputError(
        f"Cannot listen on {address(host, port)}: the port is in use or reserved, or the address "
        f"is not this machine's. Choose another with {flag} or --host."
    )
