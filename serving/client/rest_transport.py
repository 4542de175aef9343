"""TF Serving's REST protocol, with no TensorFlow."""

import json
import ssl
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import urllib3
from urllib3 import exceptions

from storyseam.serving.client.transport import Target
from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import Code, StatusError

_CODES = {
    400: Code.INVALID_ARGUMENT,
    401: Code.UNAUTHENTICATED,
    403: Code.PERMISSION_DENIED,
    404: Code.NOT_FOUND,
    413: Code.RESOURCE_EXHAUSTED,
    429: Code.UNAVAILABLE,  # 429 and 502 come from gateways, and pass like a full queue.
    502: Code.UNAVAILABLE,
    503: Code.UNAVAILABLE,
    504: Code.DEADLINE_EXCEEDED,
}
_FOREIGN = "its reply is not in TF Serving's REST protocol"
_CHUNK_BYTES = 1 << 20


class RestTransport:
    def __init__(self, target: Target) -> None:
        self._target = target
        scheme = "https" if target.tls else "http"
        self._model_url = f"{scheme}://{target.address}/v1/models/{quote(target.name, safe='')}"
        self._pool = urllib3.PoolManager(
            headers={"content-type": "application/json", **target.headers},
            ssl_context=ssl.create_default_context(cadata=target.authorities)
            if target.tls
            else None,
            maxsize=32,
        )

    def predict(
        self, signature: str, inputs: Tensors, deadline: float
    ) -> tuple[Mapping[str, Any], int]:
        columns = {name: array.tolist() for name, array in inputs.items()}
        request = {"signature_name": signature, "inputs": columns}
        body = json.dumps(request, ensure_ascii=False, default=bytes.decode).encode()
        # A REST reply does not say which version gave it, so the request must name one.
        pinned = self._target.version
        version = self._current_version(deadline) if pinned is None else pinned
        try:
            reply = self._request(f"/versions/{version}:predict", deadline, body)
        except StatusError as error:
            if error.code is Code.NOT_FOUND and pinned is None:
                raise StatusError(Code.UNAVAILABLE, f"version {version} was unloaded") from None
            raise
        return reply.get("outputs", {}), version

    def ask_status(self, deadline: float) -> None:
        self._request("", deadline)

    def close(self) -> None:
        self._pool.clear()

    def _current_version(self, deadline: float) -> int:
        """From the metadata route, since the status route ignores labels."""
        label = self._target.label
        path = "" if label is None else f"/labels/{quote(label, safe='')}"
        reply = self._request(f"{path}/metadata", deadline)
        try:
            return int(reply["model_spec"]["version"])
        except (KeyError, TypeError, ValueError):
            raise StatusError(Code.UNKNOWN, _FOREIGN) from None

    def _request(self, path: str, deadline: float, body: bytes | None = None) -> dict[str, Any]:
        try:
            status, content = self._exchange(self._model_url + path, deadline, body)
        except exceptions.HTTPError as error:
            raise StatusError(_code_of(error), str(error.__cause__ or error)) from None
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        code = _CODES.get(status, Code.UNKNOWN)
        if isinstance(reply, dict) and status == 200:
            return reply
        if isinstance(reply, dict) and isinstance(reply.get("error"), str):
            raise StatusError(code, reply["error"])
        # Some other web server's 404 does not say that a model is missing.
        raise StatusError(
            Code.UNKNOWN if code is Code.NOT_FOUND else code, f"HTTP {status}, and {_FOREIGN}"
        )

    def _exchange(self, url: str, deadline: float, body: bytes | None) -> tuple[int, bytes]:
        response = self._pool.request(
            "GET" if body is None else "POST",
            url,
            body=body,
            timeout=urllib3.Timeout(total=_time_left(deadline)),
            retries=False,
            redirect=False,  # It would take the text and the token elsewhere.
            preload_content=False,
        )
        chunks = []
        with response:
            # A socket's timeout starts again with each read, so a trickle would never end.
            while chunk := response.read1(_CHUNK_BYTES, decode_content=True):
                chunks.append(chunk)
                seconds = _time_left(deadline)
                if socket := getattr(response.connection, "sock", None):
                    socket.settimeout(seconds)
        return response.status, b"".join(chunks)


def _time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise StatusError(Code.DEADLINE_EXCEEDED, "timed out")
    return seconds


def _code_of(error: exceptions.HTTPError) -> Code:
    if isinstance(error, exceptions.NewConnectionError | exceptions.ProtocolError):
        return Code.UNAVAILABLE
    return Code.DEADLINE_EXCEEDED if isinstance(error, exceptions.TimeoutError) else Code.UNKNOWN
