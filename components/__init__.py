"""The pipeline's stages, and what they share.

A stage is a function whose first parameter, ``output``, is the artifact that it fills. Its other
parameters are settings and earlier artifacts, and nothing else may affect what it writes.
"""

import logging

from storyseam.serving.tensorflow_import import import_tensorflow

import_tensorflow()
# On import, Beam warns the root logger that it lacks BigQuery.
logging.getLogger().addFilter(lambda record: "apitools not found" not in str(record.msg))
