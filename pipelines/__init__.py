"""The runner, the graph of stages and its config."""

from storyseam.serving.quiet import import_tensorflow

import_tensorflow()
