"""TF Serving's error codes, which the client and the server share over both protocols."""

from enum import IntEnum

_LONGEST_MESSAGE_BYTES = 1024


class Code(IntEnum):
    """Numbered as in gRPC and TensorFlow."""

    OK = 0
    CANCELLED = 1
    UNKNOWN = 2
    INVALID_ARGUMENT = 3
    DEADLINE_EXCEEDED = 4
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    OUT_OF_RANGE = 11
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    DATA_LOSS = 15
    UNAUTHENTICATED = 16


class StatusError(Exception):
    """A request that ended with another code than OK."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def invalid(message: str) -> StatusError:
    return StatusError(Code.INVALID_ARGUMENT, message)


def shortened(error: Exception) -> str:
    """A message may quote the request, and gRPC has little room for it."""
    message = str(error).encode(errors="replace")
    cut = message[:_LONGEST_MESSAGE_BYTES].decode(errors="ignore")
    return cut + "...TRUNCATED" if len(message) > _LONGEST_MESSAGE_BYTES else cut
