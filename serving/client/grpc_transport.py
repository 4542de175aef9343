"""TF Serving's gRPC protocol. Its messages import TensorFlow."""

import time
from collections.abc import Mapping
from typing import Any

import grpc
from tensorflow_serving.apis import (
    get_model_status_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from storyseam.serving.client.transport import Target
from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.protocol.tensor_protos import read_tensor, write_tensor

_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),  # 4 MiB by default.
    ("grpc.enable_http_proxy", 0),  # As over REST, text goes to the given address and no other.
    # Between reconnections calls fail untried, for up to two minutes by default.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
]


class GrpcTransport:
    def __init__(self, target: Target) -> None:
        self._target = target
        address = f"dns:///{target.address}"
        if target.tls:
            authorities = target.authorities.encode() if target.authorities else None
            credentials = grpc.ssl_channel_credentials(authorities)
            self._channel = grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        self._predictions = prediction_service_pb2_grpc.PredictionServiceStub(self._channel)
        self._models = model_service_pb2_grpc.ModelServiceStub(self._channel)

    def predict(
        self, signature: str, inputs: Tensors, deadline: float
    ) -> tuple[Mapping[str, Any], int]:
        target = self._target
        request = predict_pb2.PredictRequest(
            model_spec={"name": target.name, "signature_name": signature}
        )
        if target.version is not None:
            request.model_spec.version.value = target.version
        elif target.label is not None:
            request.model_spec.version_label = target.label
        for name, array in inputs.items():
            write_tensor(array, request.inputs[name])
        reply = self._call(self._predictions.Predict, request, deadline)
        outputs = {name: read_tensor(proto, name) for name, proto in reply.outputs.items()}
        return outputs, reply.model_spec.version.value

    def ask_status(self, deadline: float) -> None:
        request = get_model_status_pb2.GetModelStatusRequest(model_spec={"name": self._target.name})
        self._call(self._models.GetModelStatus, request, deadline)

    def close(self) -> None:
        self._channel.close()

    def _call(self, method: Any, request: Any, deadline: float) -> Any:
        metadata = tuple(self._target.headers.items())
        try:
            return method(request, timeout=deadline - time.monotonic(), metadata=metadata)
        except grpc.RpcError as error:
            raise StatusError(Code[error.code().name], error.details() or "") from None
