"""What the server does for a request, whichever protocol brought it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2

from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.server.manager import Manager
from storyseam.serving.server.options import Options
from storyseam.serving.server.workers import Reply, Workers

#: Takes the version's number, its model and the seconds that are left.
Work = Callable[[int, SavedModel, float], Reply]


class Service:
    def __init__(self, manager: Manager, options: Options) -> None:
        self.manager = manager
        self.options = options
        self.workers = Workers(options.max_waiting_requests)

    async def predict(self, spec: Any, entrypoint: str, timeout: float, work: Work[Reply]) -> Reply:
        # Callers choose the names, so unknown ones share a series.
        name = spec.name if spec.name in self.manager else ""
        with self.workers.metrics.recording(name, "Predict", entrypoint):
            return await self.workers.run(partial(work, *self.manager.find(spec)), timeout)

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
        return self.workers.metrics.render(self.workers.in_flight, self.manager.all_states())
