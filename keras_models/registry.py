"""Find a model by its name, which is its module's."""

import pkgutil
from importlib import import_module

from storyseam import keras_models
from storyseam.keras_models.base import ModelSettings


def model_classes() -> dict[str, type[ModelSettings]]:
    names = (module.name for module in pkgutil.iter_modules(keras_models.__path__))
    modules = {name: import_module(f"{keras_models.__name__}.{name}") for name in names}
    return {
        name: module.Settings for name, module in modules.items() if hasattr(module, "Settings")
    }
