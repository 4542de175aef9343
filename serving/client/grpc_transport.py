"""TF Serving's gRPC protocol, with no TensorFlow."""

import time
from collections.abc import Mapping
from typing import Any

import grpc

from storyseam.serving.client import grpc_messages
from storyseam.serving.client.transport import Target
from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import Code, StatusError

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
        self._predict = self._channel.unary_unary(
            "/tensorflow.serving.PredictionService/Predict",
            response_deserializer=grpc_messages.PredictResponse.FromString,
        )
        self._status = self._channel.unary_unary("/tensorflow.serving.ModelService/GetModelStatus")

    def predict(
        self, signature: str, inputs: Tensors, deadline: float
    ) -> tuple[Mapping[str, Any], int]:
        target = self._target
        request = grpc_messages.PredictRequest(
            model_spec={"name": target.name, "signature_name": signature},
            inputs=[grpc_messages.named_tensor(name, array) for name, array in inputs.items()],
        )
        if target.version is not None:
            request.model_spec.version.value = target.version
        elif target.label is not None:
            request.model_spec.version_label = target.label
        reply = self._call(self._predict, request, deadline)
        return grpc_messages.arrays_of(reply), reply.model_spec.version.value

    def ask_status(self, deadline: float) -> None:
        request = grpc_messages.GetModelStatusRequest(model_spec={"name": self._target.name})
        self._call(self._status, request, deadline)

    def close(self) -> None:
        self._channel.close()

    def _call(self, method: Any, request: Any, deadline: float) -> Any:
        body, metadata = request.SerializeToString(), tuple(self._target.headers.items())
        try:
            return method(body, timeout=deadline - time.monotonic(), metadata=metadata)
        except grpc.RpcError as error:
            raise StatusError(Code[error.code().name], error.details() or "") from None
