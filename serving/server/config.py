"""TF Serving's model config and monitoring config."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory, text_format
from tensorflow_serving.config import model_server_config_pb2

from storyseam.errors import InputError
from storyseam.serving.protocol.status import invalid
from storyseam.serving.server.metrics import METRICS_PATH

# tensorflow-serving-api does not ship this message.
_MONITORING_PROTO = """
name: "monitoring_config.proto"
message_type {
  name: "PrometheusConfig"
  field { name: "enable" number: 1 type: TYPE_BOOL }
  field { name: "path" number: 2 type: TYPE_STRING }
}
message_type {
  name: "MonitoringConfig"
  field { name: "prometheus_config" number: 1 type: TYPE_MESSAGE type_name: "PrometheusConfig" }
}
"""


def config_of(base_paths: Mapping[str, str]) -> Any:
    """A ``ModelServerConfig`` that serves the newest version of each model."""
    models = [
        {
            "name": name,
            "base_path": base if "://" in base else str(Path(base).absolute()),
            "model_platform": "tensorflow",
        }
        for name, base in base_paths.items()
    ]
    return model_server_config_pb2.ModelServerConfig(model_config_list={"config": models})


def read_model_config(path: Path) -> Any:
    return _read(path, model_server_config_pb2.ModelServerConfig())


def read_metrics_path(path: Path) -> str | None:
    """Where a monitoring config puts the metrics; None if it turns them off."""
    schema = text_format.Parse(_MONITORING_PROTO, descriptor_pb2.FileDescriptorProto())
    prometheus = _read(path, message_factory.GetMessages([schema])["MonitoringConfig"]())
    route = prometheus.prometheus_config.path or METRICS_PATH
    if not route.startswith("/"):
        raise InputError(f"{path}: the path {route!r} must start with a slash.")
    return route if prometheus.prometheus_config.enable else None


def models_in(config: Any) -> dict[str, Any]:
    """Each ``ModelConfig`` by name, once it has passed the stock server's checks."""
    if not config.HasField("model_config_list"):
        raise invalid("ServerModelConfig type not supported: give a model_config_list.")
    models: dict[str, Any] = {}
    for model in config.model_config_list.config:
        if not model.name:
            raise invalid("Each model needs a name.")
        if model.name in models:
            raise invalid(f"Illegal to list model {model.name} multiple times in config list.")
        if model.model_platform != "tensorflow":
            raise invalid(f'Model {model.name} needs model_platform: "tensorflow".')
        if "://" not in model.base_path and not Path(model.base_path).is_absolute():
            raise invalid(
                f"Expected model {model.name} to have an absolute path or URI; "
                f"got base_path()={model.base_path}"
            )
        models[model.name] = model
    return models


def wanted_versions(model: Any, found: Iterable[int]) -> list[int]:
    """The versions that the model's policy asks for, newest first."""
    policy, newest_first = model.model_version_policy, sorted(found, reverse=True)
    if policy.HasField("all"):
        return newest_first
    if policy.HasField("specific"):
        return [version for version in newest_first if version in policy.specific.versions]
    return newest_first[: policy.latest.num_versions or 1]


def _read(path: Path, message: Any) -> Any:
    try:
        return text_format.Parse(path.read_text("utf-8-sig"), message)
    except OSError as error:
        raise InputError(f"{path}: cannot read this config ({error.strerror}).") from None
    except (text_format.ParseError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error} Write it as TF Serving's text protobuf.") from None
