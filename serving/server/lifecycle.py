"""Load the models, listen, follow changes, and drain on a signal."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from storyseam.errors import InputError, ModelError, StoryseamError
from storyseam.segmenter import Segmenter
from storyseam.serving.protocol.status import StatusError
from storyseam.serving.server import config
from storyseam.serving.server.grpc_api import grpc_server
from storyseam.serving.server.http_server import (
    DRAIN_SECONDS,
    HttpServer,
    address,
    cannot_listen,
    stop_signal,
    text_route,
)
from storyseam.serving.server.loaded_models import loaded_scorer
from storyseam.serving.server.manager import Manager
from storyseam.serving.server.metrics import METRICS_PATH
from storyseam.serving.server.options import Options, Urls
from storyseam.serving.server.rest_api import RestApi
from storyseam.serving.server.segment_api import SegmentApi
from storyseam.serving.server.service import Service
from storyseam.titles import Describer

log = logging.getLogger(__name__)


def serve(
    options: Options, on_ready: Callable[[Urls], None], describer: Describer | None = None
) -> None:
    """Run until SIGTERM or SIGINT, in the main thread. Call ``import_tensorflow`` first."""
    monitoring = options.monitoring_config_file
    metrics_path = config.read_metrics_path(monitoring) if monitoring else METRICS_PATH
    manager = Manager(options)
    if options.model_config_file:
        _apply_file(manager, options.model_config_file)
    else:
        try:
            manager.configure(config.config_of(options.models))
        except StatusError as error:
            raise ModelError(str(error)) from None
    service = Service(manager, options)

    def segmenter(timeout: float) -> Segmenter:
        return Segmenter(loaded_scorer(manager, options, timeout), describer)

    routes = SegmentApi(segmenter, service.workers, options).routes
    if metrics_path:
        routes[metrics_path] = text_route(service.metrics)
    asyncio.run(_run(service, HttpServer(routes, RestApi(service).handle, options), on_ready))


async def _run(service: Service, rest_side: HttpServer, on_ready: Callable[[Urls], None]) -> None:
    options, manager = service.options, service.manager
    stop, grpc_side = stop_signal(), grpc_server(service)
    async with contextlib.AsyncExitStack() as stack:
        rest_url = await stack.enter_async_context(rest_side.listening())
        urls = Urls(await _listen(grpc_side, options), rest_url)
        stack.push_async_callback(_drain, grpc_side, rest_side)

        chores = [_repeat(manager.poll, options.file_system_poll_wait_seconds)]
        if path := options.model_config_file:
            seconds = options.model_config_file_poll_wait_seconds
            chores.append(_repeat(lambda: _apply_file(manager, path), seconds))
        for chore in chores:
            stack.callback(asyncio.create_task(chore).cancel)
        on_ready(urls)
        await stop.wait()


async def _listen(grpc_side: Any, options: Options) -> str:
    try:
        port = grpc_side.add_insecure_port(address(options.host, options.port))
    except RuntimeError:
        raise cannot_listen(options.host, options.port, "--port") from None
    await grpc_side.start()
    return f"grpc://{address(options.host, port)}"


async def _drain(grpc_side: Any, rest_side: HttpServer) -> None:
    await asyncio.gather(rest_side.drain(), grpc_side.stop(DRAIN_SECONDS))


async def _repeat(chore: Callable[[], None], seconds: float) -> None:
    """Zero seconds means never. A fault is logged when it begins, and stops nothing."""
    last_fault = ""
    while seconds:
        await asyncio.sleep(seconds)
        try:
            await asyncio.to_thread(chore)
            last_fault = ""
        except Exception as error:
            if str(error) != last_fault:
                log.warning("%s", error, exc_info=not isinstance(error, StoryseamError))
            last_fault = str(error)


def _apply_file(manager: Manager, path: Path) -> None:
    try:
        manager.configure(config.read_model_config(path))
    except StatusError as error:
        raise InputError(f"{path}: {error}") from None
