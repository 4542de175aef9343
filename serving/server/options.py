"""The server's settings, named after TF Serving's flags where it has them."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Options:
    #: Base paths by model name. ``model_config_file`` takes their place.
    models: dict[str, str] = field(default_factory=dict)
    model_config_file: Path | None = None
    host: str = "127.0.0.1"
    #: For either port, 0 takes a free one.
    port: int = 8500
    #: None turns REST off.
    rest_api_port: int | None = 8501
    rest_api_timeout_in_ms: int = 30_000
    file_system_poll_wait_seconds: float = 1.0
    model_config_file_poll_wait_seconds: float = 0.0
    allow_version_labels_for_unavailable_models: bool = False
    enable_model_warmup: bool = True
    max_num_load_retries: int = 5
    load_retry_interval_micros: int = 60_000_000
    monitoring_config_file: Path | None = None
    max_request_bytes: int = 16 * 2**20
    max_sentences: int = 20_000
    max_waiting_requests: int = 64
    #: What ``/v1/segment`` uses, as ``name`` and ``label`` do in ``storyseam.connect``.
    segment_model: str | None = None
    segment_label: str | None = None
    #: The models that are the bundled ``fast``, which ``/v1/segment`` runs as ``segment`` does.
    bundled_fast: tuple[str, ...] = ()


@dataclass(frozen=True)
class Urls:
    grpc: str
    #: None when REST is off.
    rest: str | None
