"""What the server does for a request, whichever protocol brought it."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2

from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.server.manager import Manager
from storyseam.serving.server.metrics import Metrics
from storyseam.serving.server.options import Options

Reply = TypeVar("Reply")
#: Takes the version's number, its model and the seconds that are left.
Work = Callable[[int, SavedModel, float], Reply]

#: Predictions that run at once. TensorFlow spreads each over the cores as well.
WORKERS = min(max(os.cpu_count() or 1, 2), 8)
_LONGEST_MESSAGE_BYTES = 1024


class Service:
    """Called from the event loop, which hands predictions to threads and so stays responsive."""

    def __init__(self, manager: Manager, options: Options) -> None:
        self.manager = manager
        self.options = options
        self._metrics = Metrics()
        self._workers = ThreadPoolExecutor(WORKERS)
        self._jobs: set[asyncio.Future[Any]] = set()

    async def predict(self, spec: Any, entrypoint: str, timeout: float, work: Work[Reply]) -> Reply:
        start, code = time.monotonic(), Code.INTERNAL
        try:
            reply = await self._run(spec, start + timeout, work)
            code = Code.OK
            return reply
        except StatusError as error:
            code = error.code
            raise
        except asyncio.CancelledError:
            code = Code.CANCELLED
            raise
        finally:
            # Callers choose the names, so unknown ones share a series.
            name = spec.name if spec.name in self.manager else ""
            self._metrics.record(name, entrypoint, code, time.monotonic() - start)

    def status(self, spec: Any) -> Any:
        return get_model_status_pb2.GetModelStatusResponse(
            model_version_status=[
                {
                    "version": number,
                    "state": version.state,
                    "status": {"error_code": version.code.value, "error_message": version.error},
                }
                for number, version in sorted(self.manager.states(spec).items(), reverse=True)
            ]
        )

    def metadata(self, spec: Any) -> Any:
        number, model = self.manager.find(spec)
        reply = get_model_metadata_pb2.GetModelMetadataResponse(
            model_spec={"name": spec.name, "version": {"value": number}}
        )
        signatures = get_model_metadata_pb2.SignatureDefMap(signature_def=model.signatures)
        reply.metadata["signature_def"].Pack(signatures)
        return reply

    def metrics(self) -> str:
        return self._metrics.render(len(self._jobs), self.manager.all_states())

    async def _run(self, spec: Any, deadline: float, work: Work[Reply]) -> Reply:
        number, model = self.manager.find(spec)
        if len(self._jobs) >= WORKERS + self.options.max_waiting_requests:
            raise StatusError(
                Code.UNAVAILABLE,
                f"The queue of {self.options.max_waiting_requests} waiting requests is full "
                "(--max_waiting_requests). Try again later.",
            )
        late = StatusError(Code.DEADLINE_EXCEEDED, "Timed out waiting for the prediction.")

        def run() -> Reply:
            if (left := deadline - time.monotonic()) <= 0:
                raise late
            return work(number, model, left)

        # A job holds its place until a thread is done with it, even if its caller has left.
        job = asyncio.get_running_loop().run_in_executor(self._workers, run)
        self._jobs.add(job)
        job.add_done_callback(self._forget)
        await asyncio.wait([job], timeout=deadline - time.monotonic())
        if not job.done():
            raise late
        return job.result()

    def _forget(self, job: asyncio.Future[Any]) -> None:
        self._jobs.discard(job)
        job.exception()  # Or asyncio would log the error of each job whose caller has left.


def shortened(error: StatusError) -> str:
    """A message may quote the request, and gRPC has little room for it."""
    message = str(error).encode(errors="replace")
    cut = message[:_LONGEST_MESSAGE_BYTES].decode(errors="ignore")
    return cut + "...TRUNCATED" if len(message) > _LONGEST_MESSAGE_BYTES else cut
