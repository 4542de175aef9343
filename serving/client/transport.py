"""What the remote scorer needs from a protocol."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from storyseam.serving.protocol.signature import Tensors


@dataclass(frozen=True)
class Target:
    """A model on a server, and what it takes to reach it."""

    #: With its port, and with a gateway's path if there is one.
    address: str
    tls: bool
    name: str
    version: int | None
    label: str | None
    headers: Mapping[str, str] = field(repr=False)
    #: PEM text that replaces the usual certificate authorities.
    authorities: str | None = field(repr=False)


class Transport(Protocol):
    """Each call is one attempt, which raises ``StatusError``. Deadlines are ``time.monotonic``."""

    def predict(
        self, signature: str, inputs: Tensors, deadline: float
    ) -> tuple[Mapping[str, Any], int]:
        """The outputs, and the version that gave them."""

    def ask_status(self, deadline: float) -> None:
        """Fails with NOT_FOUND if the server knows no version of the model."""

    def close(self) -> None: ...
