"""Deadlines, retries and plain errors, the same over each transport."""

import random
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from storyseam.errors import ServerError
from storyseam.scorer import Floats, Scores, Task, TaskScorer
from storyseam.serving.client.transport import Transport
from storyseam.serving.protocol.signature import Tensors, request_for, scores_from, settings_request
from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.windows import score_in_windows

#: The longest pause before each retry, in seconds.
BACKOFF = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 1.6)
_LONGEST_QUOTE = 400
_CHECK_ADDRESS = "Check that the server is running, and that this port speaks this protocol."
_CHECK_TOKEN = "Check the token in the request's headers."
_FIXES = {
    Code.UNAVAILABLE: _CHECK_ADDRESS,
    Code.UNKNOWN: _CHECK_ADDRESS,
    Code.UNIMPLEMENTED: _CHECK_ADDRESS,
    Code.UNAUTHENTICATED: _CHECK_TOKEN,
    Code.PERMISSION_DENIED: _CHECK_TOKEN,
    Code.NOT_FOUND: "Ask for a version that the server has loaded.",
    Code.RESOURCE_EXHAUSTED: "Raise the server's limit.",
}


class UnknownModelError(ServerError):
    """The server answers, and has no model of that name."""


class RemoteScorer(TaskScorer):
    """Safe to share between threads. ``timeout`` covers one window, with its retries."""

    def __init__(self, transport: Transport, url: str, name: str, timeout: float) -> None:
        self._transport = transport
        self._url = url
        self._name = name
        self._timeout = timeout

    @cached_property
    def task(self) -> Task:
        return self._ask(settings_request(), 0).settings["task"]

    def score(self, sentences: Sequence[str], evidence: Floats | None = None) -> Scores:
        return score_in_windows(self._score_window, sentences, evidence)

    def close(self) -> None:
        self._transport.close()

    def _score_window(self, sentences: Sequence[str], evidence: Floats | None) -> Scores:
        return self._ask(request_for(sentences, evidence), len(sentences))

    def _ask(self, request: tuple[str, Tensors], sentences: int) -> Scores:
        deadline = time.monotonic() + self._timeout
        try:
            outputs, version = self._predict(*request, deadline)
        except StatusError as error:
            raise self._explain(error, deadline) from None
        return scores_from(outputs, sentences, version, f"{self._url}, model {self._name!r}")

    def _predict(
        self, signature: str, inputs: Tensors, deadline: float
    ) -> tuple[Mapping[str, Any], int]:
        """A prediction changes nothing on the server, so it is always safe to send again."""
        for longest in BACKOFF:
            try:
                return self._transport.predict(signature, inputs, deadline)
            except StatusError as error:
                pause = random.uniform(longest / 2, longest)
                if error.code is not Code.UNAVAILABLE or time.monotonic() + pause >= deadline:
                    raise
            time.sleep(pause)
        return self._transport.predict(signature, inputs, deadline)

    def _explain(self, error: StatusError, deadline: float) -> ServerError:
        if error.code is Code.DEADLINE_EXCEEDED:
            return ServerError(
                f"{self._url}: no answer within {self._timeout:g} s. Check the address and the "
                "server's load, or raise the timeout."
            )
        # These two codes also stand for an unknown version or label, which is another mistake.
        if error.code in (Code.NOT_FOUND, Code.INVALID_ARGUMENT) and self._lacks_model(deadline):
            return UnknownModelError(
                f"{self._url}: the server has no model named {self._name!r}. Check the name "
                "against the server's model config."
            )
        # The server's words go to a terminal.
        words = "".join(c if c.isprintable() else " " for c in str(error)[:_LONGEST_QUOTE])
        outcome = "is unavailable" if error.code is Code.UNAVAILABLE else "could not be used"
        fix = _FIXES.get(error.code, "Check the model's name, version and label, and its server.")
        return ServerError(
            f"{self._url}: model {self._name!r} {outcome} ({error.code.name}: {words}). {fix}"
        )

    def _lacks_model(self, deadline: float) -> bool:
        try:
            self._transport.ask_status(deadline)
        except StatusError as error:
            return error.code is Code.NOT_FOUND
        return False
