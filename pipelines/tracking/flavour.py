"""The files that make a SavedModel an MLflow model, of the ``python_function`` flavour."""

import platform
import shutil
from dataclasses import fields
from importlib.metadata import requires, version
from pathlib import Path
from typing import get_args, get_type_hints

import mlflow.pyfunc
import yaml
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from packaging.requirements import Requirement
from packaging.version import Version

import storyseam
from storyseam.options import Options

_LOADER = "storyseam.pyfunc"
#: What an export needs beyond the plain install.
_FRAMEWORKS = ("mlflow", "tensorflow", "tensorflow-text")
_PARAMETER_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def write_flavour(folder: str) -> None:
    """The model carries the package: no index has it, and its name there could be anyone's."""
    target = Path(folder)
    unneeded = shutil.ignore_patterns("__pycache__", "examples", "accurate")
    shutil.copytree(Path(storyseam.__file__).parent, target / "code/storyseam", ignore=unneeded)

    pins, python = _requirements(), platform.python_version()
    (target / "requirements.txt").write_text("".join(f"{pin}\n" for pin in pins))
    environments = {
        "python_env.yaml": {
            "python": python,
            "build_dependencies": ["pip"],
            "dependencies": ["-r requirements.txt"],
        },
        "conda.yaml": {
            "name": "storyseam",
            "channels": ["conda-forge"],
            "dependencies": [f"python={python}", "pip", {"pip": pins}],
        },
    }
    for name, environment in environments.items():
        (target / name).write_text(yaml.safe_dump(environment))

    model = Model(signature=ModelSignature(Schema([ColSpec("string")]), params=_parameters()))
    mlflow.pyfunc.add_to_model(
        model, _LOADER, code="code", conda_env="conda.yaml", python_env="python_env.yaml"
    )
    model.save(target / "MLmodel")


def _requirements() -> list[str]:
    declared = map(Requirement, requires("storyseam") or ())
    plain = [
        each.name for each in declared if not each.marker or each.marker.evaluate({"extra": ""})
    ]
    return [f"{name}=={Version(version(name)).public}" for name in sorted({*plain, *_FRAMEWORKS})]


def _parameters() -> ParamSchema:
    """The options of ``segment``. MLflow passes on only those that a signature names."""
    hints, specs = get_type_hints(Options), []
    for option in fields(Options):
        kind = (get_args(hints[option.name]) or [hints[option.name]])[0]
        if kind in _PARAMETER_TYPES:
            specs.append(ParamSpec(option.name, _PARAMETER_TYPES[kind], option.default))
    return ParamSchema(specs)
