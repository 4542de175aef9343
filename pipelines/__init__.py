"""The runner, the graph of stages and its config."""

from storyseam.serving.tensorflow_import import import_tensorflow

import_tensorflow()
