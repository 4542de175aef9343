"""Prometheus metrics under TF Serving's names, which prometheus_client would add suffixes to."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from storyseam.serving.protocol.status import Code, StatusError

if TYPE_CHECKING:  # It needs TensorFlow.
    from storyseam.serving.server.manager import Version

METRICS_PATH = "/monitoring/prometheus/metrics"

_COUNT = ":tensorflow:serving:request_count"
_LATENCY = ":tensorflow:serving:request_latency"
_BUCKET_MICROS = (1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7, 3e7, float("inf"))
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})


class Metrics:
    """Used from the event loop alone."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._latency: Counter[str] = Counter()

    @contextmanager
    def recording(self, model: str, api: str, entrypoint: str) -> Iterator[None]:
        """Count the request that runs in the block, by how it ends."""
        start, code = time.monotonic(), Code.INTERNAL
        try:
            yield
            code = Code.OK
        except StatusError as error:
            code = error.code
            raise
        except asyncio.CancelledError:
            code = Code.CANCELLED
            raise
        finally:
            self._record(model, api, entrypoint, code, time.monotonic() - start)

    def _record(self, model: str, api: str, entrypoint: str, code: Code, seconds: float) -> None:
        self._counts[_series(_COUNT, model_name=model, status=code.name)] += 1
        if code is not Code.OK:
            return
        micros = round(seconds * 1e6)
        labels = {"model_name": model, "API": api, "entrypoint": entrypoint}
        for bound in _BUCKET_MICROS:
            le = f"{bound:.0f}".replace("inf", "+Inf")
            self._latency[_series(f"{_LATENCY}_bucket", **labels, le=le)] += micros <= bound
        self._latency[_series(f"{_LATENCY}_sum", **labels)] += micros
        self._latency[_series(f"{_LATENCY}_count", **labels)] += 1

    def render(self, in_flight: int, models: Mapping[str, Mapping[int, "Version"]]) -> str:
        available = {
            _series("storyseam_version_available", model_name=name, version=str(number)): int(
                version.model is not None
            )
            for name, versions in models.items()
            for number, version in versions.items()
            if version.model or version.failures
        }
        lines = [
            *_family(_COUNT, "counter", self._counts),
            *_family(_LATENCY, "histogram", self._latency),
            *_family("storyseam_version_available", "gauge", available),
            *_family(
                "storyseam_requests_in_flight", "gauge", {"storyseam_requests_in_flight": in_flight}
            ),
        ]
        return "\n".join(lines) + "\n"


def _series(name: str, **labels: str) -> str:
    pairs = ",".join(f'{key}="{value.translate(_ESCAPES)}"' for key, value in labels.items())
    return f"{name}{{{pairs}}}"


def _family(name: str, kind: str, samples: Mapping[str, int]) -> Iterator[str]:
    yield f"# TYPE {name} {kind}"
    yield from (f"{series} {value}" for series, value in samples.items())
