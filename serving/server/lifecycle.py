"""Load the models, listen, follow changes, and drain on a signal."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import web

from storyseam.errors import InputError, ModelError, StoryseamError
from storyseam.serving.protocol.status import StatusError
from storyseam.serving.server import config
from storyseam.serving.server.grpc_api import grpc_server
from storyseam.serving.server.manager import Manager
from storyseam.serving.server.options import Options, Urls
from storyseam.serving.server.rest_api import RestApi
from storyseam.serving.server.service import Service

log = logging.getLogger(__name__)

DRAIN_SECONDS = 30


def serve(options: Options, on_ready: Callable[[Urls], None]) -> None:
    """Run until SIGTERM or SIGINT, in the main thread. Call ``import_tensorflow`` first."""
    monitoring = options.monitoring_config_file
    metrics_path = config.read_metrics_path(monitoring) if monitoring else config.METRICS_PATH
    manager = Manager(options)
    if options.model_config_file:
        _apply_file(manager, options.model_config_file)
    else:
        try:
            manager.configure(config.config_of(options.models))
        except StatusError as error:
            raise ModelError(str(error)) from None
    asyncio.run(_run(Service(manager, options), metrics_path, on_ready))


async def _run(
    service: Service, metrics_path: str | None, on_ready: Callable[[Urls], None]
) -> None:
    options, manager = service.options, service.manager
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)

    grpc_side, rest_side = grpc_server(service), RestApi(service, metrics_path)
    runner = web.AppRunner(rest_side.app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(runner.cleanup)
        urls = await _listen(grpc_side, runner, options)
        stack.push_async_callback(_drain, grpc_side, rest_side, runner)

        chores = [_repeat(manager.poll, options.file_system_poll_wait_seconds)]
        if path := options.model_config_file:
            seconds = options.model_config_file_poll_wait_seconds
            chores.append(_repeat(lambda: _apply_file(manager, path), seconds))
        for chore in chores:
            stack.callback(asyncio.create_task(chore).cancel)
        on_ready(urls)
        await stop.wait()


async def _listen(grpc_side: Any, runner: web.AppRunner, options: Options) -> Urls:
    host = f"[{options.host}]" if ":" in options.host else options.host
    rest_url = None
    if options.rest_api_port is not None:
        try:
            await web.TCPSite(runner, options.host, options.rest_api_port).start()
        except OSError:
            raise _cannot_listen(host, options.rest_api_port, "--rest_api_port") from None
        rest_url = f"http://{host}:{runner.addresses[0][1]}"
    try:
        port = grpc_side.add_insecure_port(f"{host}:{options.port}")
    except RuntimeError:
        raise _cannot_listen(host, options.port, "--port") from None
    await grpc_side.start()
    return Urls(f"grpc://{host}:{port}", rest_url)


async def _drain(grpc_side: Any, rest_side: RestApi, runner: web.AppRunner) -> None:
    for site in runner.sites:
        await site.stop()
    with contextlib.suppress(TimeoutError):
        await asyncio.gather(
            grpc_side.stop(DRAIN_SECONDS), asyncio.wait_for(rest_side.drain(), DRAIN_SECONDS)
        )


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


def _cannot_listen(host: str, port: int, flag: str) -> InputError:
    return InputError(
        f"Cannot listen on {host}:{port}: the port is in use or reserved, or the address is not "
        f"this machine's. Choose another with {flag} or --host."
    )
