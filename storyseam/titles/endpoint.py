"""Requests to one URL: a few at once, each with a deadline, and patient when it is busy."""

import json
import threading
import time
from typing import Any

import urllib3
from urllib3 import exceptions

from storyseam.titles.protocol import NoTitleError

#: Seconds. When ``Retry-After`` asks for more, stories go untitled until it has passed.
LONGEST_WAIT = 120
_ATTEMPTS = 5
_FIRST_BACKOFF = 0.5
_BUSY = frozenset({429, 502, 503, 504, 529})
_LONGEST_REPLY = 1 << 20


class Endpoint:
    """Threads share it, and so share the limit and the waits."""

    def __init__(self, url: str, key: str, timeout: float, at_once: int) -> None:
        self._url, self._timeout, self._at_once = url, timeout, at_once
        authorization = {"authorization": f"Bearer {key}"} if key else {}
        headers = {"content-type": "application/json"} | authorization
        self._pool = urllib3.PoolManager(headers=headers, maxsize=at_once)
        self._slots = threading.Semaphore(at_once)
        self._closed = threading.Event()
        #: On the monotonic clock: when it may be asked again, and when it was last silent.
        self._resume = self._last_silence = 0.0
        self._silences = 0

    def post(self, request: dict[str, Any]) -> tuple[int, bytes]:
        """The reply's status and body."""
        body = json.dumps(request).encode()
        with self._slots:
            for attempt in range(_ATTEMPTS):
                self._wait()
                response, content = self._exchange(body)
                asked = _retry_after(response)
                if response.status not in _BUSY:
                    break
                delay = _FIRST_BACKOFF * 2**attempt if asked is None else asked
                self._resume = max(self._resume, time.monotonic() + delay)
            self._count(silent=response.status in _BUSY)
        return response.status, content

    def close(self) -> None:
        """Ends any wait, so that Ctrl-C need not sit it out."""
        closed, self._closed = self._closed, threading.Event()
        closed.set()
        self._pool.clear()

    def _wait(self) -> None:
        # Else an endpoint that hangs would cost every story of an archive its full timeout.
        down = self._silences >= max(2 * self._at_once, 4)
        if down and time.monotonic() < self._last_silence + self._timeout:
            raise NoTitleError("not asked after many failures")
        while (seconds := self._resume - time.monotonic()) > 0:
            if seconds > LONGEST_WAIT or self._closed.wait(seconds):
                raise NoTitleError(f"told to wait over {LONGEST_WAIT} seconds")

    def _count(self, silent: bool) -> None:
        self._silences = self._silences + 1 if silent else 0
        self._last_silence = time.monotonic()

    def _exchange(self, body: bytes) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        deadline = time.monotonic() + self._timeout
        try:
            with self._pool.request(
                "POST",
                self._url,
                body=body,
                timeout=urllib3.Timeout(total=self._timeout),
                retries=False,
                redirect=False,  # It would take the text and the key elsewhere.
                preload_content=False,
            ) as response:
                return response, _read(response, deadline)
        except exceptions.SSLError:
            raise NoTitleError("TLS failed, check SSL_CERT_FILE") from None
        except (exceptions.NewConnectionError, exceptions.ProtocolError):
            raise NoTitleError("no connection") from None
        except (exceptions.TimeoutError, TimeoutError):
            self._count(silent=True)
            raise NoTitleError("late") from None
        except exceptions.HTTPError:
            raise NoTitleError("malformed") from None


def _read(response: urllib3.BaseHTTPResponse, deadline: float) -> bytes:
    """A socket's timeout starts again with each read, so alone it would let a trickle go on."""
    content = bytearray()
    while (seconds := deadline - time.monotonic()) > 0:
        if socket := getattr(response.connection, "sock", None):
            socket.settimeout(seconds)
        if not (chunk := response.read1(_LONGEST_REPLY, decode_content=True)):
            return bytes(content)
        content += chunk
        if len(content) > _LONGEST_REPLY:
            raise NoTitleError("too long")
    raise TimeoutError


def _retry_after(response: urllib3.BaseHTTPResponse) -> float | None:
    try:
        return urllib3.Retry().get_retry_after(response)
    except (exceptions.InvalidHeader, ValueError, OverflowError):
        return None
