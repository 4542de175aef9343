"""``/v1/segment`` alone, in front of a server that gives the scores. It needs no TensorFlow."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from storyseam.segmenter import Segmenter
from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.server.http_server import HttpServer, stop_signal, text_route
from storyseam.serving.server.metrics import METRICS_PATH
from storyseam.serving.server.options import Options
from storyseam.serving.server.segment_api import SegmentApi
from storyseam.serving.server.workers import Workers


def serve_in_front(segmenter: Segmenter, options: Options, on_ready: Callable[[str], None]) -> None:
    """Run until SIGTERM or SIGINT, in the main thread. The backend need not be up yet."""
    workers = Workers(options.max_waiting_requests)
    routes = SegmentApi(lambda _: segmenter, workers, options).routes
    routes[METRICS_PATH] = text_route(lambda: workers.metrics.render(workers.in_flight, {}))

    async def not_found(request: web.Request) -> web.Response:
        raise StatusError(
            Code.NOT_FOUND, f"Not found: {request.path}. This server has {', '.join(routes)}."
        )

    async def run() -> None:
        server, stop = HttpServer(routes, not_found, options), stop_signal()
        async with server.listening() as url:
            on_ready(str(url))
            await stop.wait()
            await server.drain()

    asyncio.run(run())
