"""Exports in MLflow's model registry, by names such as ``models:/fast-stories@served``."""

import hashlib
import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from storyseam.cache import cache_folder
from storyseam.errors import ModelError, StoryseamError
from storyseam.scorer import parse_settings

#: In a registered model: its version's number, which MLflow does not tell a model that it loads.
NUMBER_FILE = "registered_version.txt"
_NAME = re.compile(r"models:/(?P<model>[^/@]+)(?:@(?P<alias>[^/@]+)|/(?P<number>\d+)|/latest)/?")
#: The rest of a registered model is its pyfunc flavour, whose code is never run from here.
_SAVED_MODEL = ("saved_model.pb", "fingerprint.pb", "variables", "assets", "assets.extra")
_SETTINGS = "assets.extra/storyseam.json"


def is_registered_name(name: str) -> bool:
    return name.startswith("models:")


def pinned(name: str) -> str:
    """With its version's number, a name is one model on any machine, even if an alias moves."""
    return name_of(find_version(_client(name), name))


def serving_folder(name: str) -> str:
    """A cached folder that holds the model as ``<task>/<the registry's number>/``."""
    client = _client(name)
    version = find_version(client, name)
    origin = (version.name, version.version, version.run_id, version.creation_timestamp)
    target = cache_folder() / f"registered-{hashlib.sha256(repr(origin).encode()).hexdigest()[:16]}"
    try:
        if not target.exists():
            _keep(client, version, target)
    except OSError as error:
        if not os.path.isdir(target):  # noqa: PTH112 (it is there if another process was quicker)
            raise ModelError(
                f"{target}: cannot keep {name} there ({error.strerror or error}). "
                "Set XDG_CACHE_HOME to a folder that can be written."
            ) from None
    return str(target)


def _keep(client: Any, version: Any, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=target.parent) as work:
        model = Path(work, "model")
        download_saved_model(client, version, str(model))
        settings = parse_settings((model / _SETTINGS).read_bytes(), name_of(version))
        base = Path(work, "serving", "stories" if settings["task"] == "stories" else "speakers")
        base.mkdir(parents=True)
        model.rename(base / str(version.version))
        base.parent.rename(target)


def find_version(client: Any, name: str) -> Any:
    if not (parts := _NAME.fullmatch(name)):
        raise ModelError(f"{name}: write models:/<name>@<alias> or models:/<name>/<number>.")
    with explaining(name):
        if parts["alias"]:
            return client.get_model_version_by_alias(parts["model"], parts["alias"])
        if parts["number"]:
            return client.get_model_version(parts["model"], parts["number"])
        newest = client.get_registered_model(parts["model"]).latest_versions
        return client.get_model_version(parts["model"], max(int(v.version) for v in newest))


def version_or_none(client: Any, model: str, number: int) -> Any:
    with explaining(f"models:/{model}/{number}"):
        try:
            return client.get_model_version(model, str(number))
        except Exception as error:
            if getattr(error, "error_code", None) != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None


def name_of(version: Any) -> str:
    return f"models:/{version.name}/{version.version}"


def download_saved_model(client: Any, version: Any, target: str) -> None:
    from mlflow.artifacts import download_artifacts

    name = name_of(version)
    with explaining(name), TemporaryDirectory() as work:
        uri = client.get_model_version_download_uri(version.name, version.version)
        whole = Path(download_artifacts(uri, dst_path=work, tracking_uri=client.tracking_uri))
        if not (whole / _SETTINGS).exists():
            raise ModelError(f"{name}: this is not a model that storyseam exported.")
        Path(target).mkdir(parents=True)
        for part in filter(Path.exists, map(whole.joinpath, _SAVED_MODEL)):
            shutil.move(part, target)


@contextmanager
def explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (StoryseamError, ModuleNotFoundError):
        raise
    except Exception as error:  # Each store behind MLflow has exceptions of its own.
        raise ModelError(
            f"{name}: MLflow cannot give this model ({brief(error)}). Check MLFLOW_TRACKING_URI, "
            "and the name: a run registers its model as <name>-<task>."
        ) from error


def brief(error: Exception) -> str:
    """One line of an error from MLflow, without the password that a URI in it may hold."""
    return re.sub(r"//[^/@\s]*@", "//", " ".join(str(error).split()))[:300] or type(error).__name__


def _client(name: str) -> Any:
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")  # Its own 7 take four minutes.
    import mlflow

    logging.getLogger("mlflow.store").setLevel(logging.ERROR)
    # MLflow would make an empty store wherever it finds none, the working folder by default.
    uri = mlflow.get_registry_uri()
    if uri.startswith("sqlite:///") and not Path(uri[10:].partition("?")[0]).exists():
        raise ModelError(
            f"{name}: there is no registry at {uri}. Set MLFLOW_TRACKING_URI to your MLflow "
            "server, or to sqlite:///<root>/mlflow.db."
        )
    with explaining(name):
        return mlflow.MlflowClient()
