"""TF Serving's PredictionService and ModelService."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from tensorflow_serving.apis import (
    model_management_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from storyseam.scorer import DEFAULT_SIGNATURE
from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.status import Code, StatusError, invalid, shortened
from storyseam.serving.protocol.tensor_protos import write_tensor
from storyseam.serving.server.service import Service
from storyseam.serving.server.tensors import read_inputs

Method = Callable[[Any, Any, Any], Awaitable[Any]]

#: For a caller that sets no deadline.
_LONGEST_RUN_SECONDS = 600.0
_LOOPBACK_PEERS = ("ipv4:127.", "ipv6:%5B::1%5D:", "ipv6:[::1]:")


def grpc_server(service: Service) -> Any:
    server = grpc.aio.server(
        options=[
            ("grpc.max_receive_message_length", service.options.max_request_bytes),
            ("grpc.so_reuseport", 0),  # Or two servers would share a port without a word.
        ]
    )
    api = GrpcApi(service)
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(api, server)
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(api, server)
    return server


def _with_status(method: Method) -> Method:
    @functools.wraps(method)
    async def handle(self: Any, request: Any, context: Any) -> Any:
        try:
            return await method(self, request, context)
        except StatusError as error:
            context.set_code(grpc.StatusCode[error.code.name])
            context.set_details(shortened(error))
            return None

    return handle


class GrpcApi:
    def __init__(self, service: Service) -> None:
        self._service = service

    @_with_status
    async def Predict(self, request: Any, context: Any) -> Any:
        timeout = context.time_remaining()
        return await self._service.predict(
            _spec_of(request),
            "GRPC",
            _LONGEST_RUN_SECONDS if timeout is None else timeout,
            functools.partial(self._predict, request),
        )

    @_with_status
    async def GetModelMetadata(self, request: Any, context: Any) -> Any:
        if not request.metadata_field:
            raise invalid("GetModelMetadataRequest must specify at least one metadata_field")
        if unknown := set(request.metadata_field) - {"signature_def"}:
            raise invalid(f"Metadata field {min(unknown)} is not supported")
        return self._service.metadata(_spec_of(request))

    @_with_status
    async def GetModelStatus(self, request: Any, context: Any) -> Any:
        return self._service.status(_spec_of(request))

    @_with_status
    async def HandleReloadConfigRequest(self, request: Any, context: Any) -> Any:
        # A SavedModel is a program, and this call can load one from any path.
        if not context.peer().startswith(_LOOPBACK_PEERS):
            raise StatusError(Code.PERMISSION_DENIED, "Reload the config from the server's host.")
        await asyncio.to_thread(self._service.manager.configure, request.config)
        return model_management_pb2.ReloadConfigResponse(status={})

    @_with_status
    async def _unimplemented(self, request: Any, context: Any) -> Any:
        raise StatusError(Code.UNIMPLEMENTED, "This server implements Predict only.")

    Classify = Regress = MultiInference = _unimplemented

    def _predict(self, request: Any, number: int, model: SavedModel, timeout: float) -> Any:
        name = request.model_spec.signature_name or DEFAULT_SIGNATURE
        signature = model.signature(name)
        wanted = _filtered(set(signature.outputs), request.output_filter)
        inputs = read_inputs(request.inputs, signature, self._service.options)
        outputs = model.run(name, inputs, timeout)
        reply = predict_pb2.PredictResponse(
            model_spec={
                "name": request.model_spec.name,
                "signature_name": name,
                "version": {"value": number},
            }
        )
        for key in wanted:
            write_tensor(outputs[key], reply.outputs[key])
        return reply


def _spec_of(request: Any) -> Any:
    if not request.HasField("model_spec"):
        raise invalid("Missing ModelSpec")
    return request.model_spec


def _filtered(outputs: set[str], output_filter: list[str]) -> set[str]:
    wanted: set[str] = set()
    for name in output_filter:
        if name not in outputs:
            raise invalid(f"output tensor alias not found in signature: {name}")
        if name in wanted:
            raise invalid(f"duplicate output tensor alias: {name}")
        wanted.add(name)
    return wanted or outputs
