"""Import TensorFlow without the lines that it prints about oneDNN, CUDA and absl."""

import contextlib
import functools
import logging
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from storyseam.errors import ModelError

_NOISE = re.compile(
    rb"WARNING: All log messages before absl::InitializeLog"
    rb"|[IW]\d{4} [\d:.]+ +\d+ "
    rb"|E\d{4} .*oneDNN supports \w+ only on"
    rb"|E\d{4} .*failed call to cuInit.*(\(303\)|CUDA_ERROR_NO_DEVICE)"  # The machine has no GPU.
)


@functools.cache
def import_tensorflow() -> Any:
    """Return the ``tensorflow`` module, with tensorflow-text's ops registered.

    Call it before anything else imports TensorFlow or Keras. Errors still reach standard error,
    and ``TF_CPP_MIN_LOG_LEVEL=0`` brings everything back.
    """
    verbose = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2") == "0"
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # gRPC raises each error that it would log.
    # Or the first process takes all of a GPU's memory, and the gate's server finds none.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    with contextlib.nullcontext() if verbose else _filtered_stderr():
        try:
            import tensorflow as tf
            import tensorflow_text  # noqa: F401
        except ModuleNotFoundError as error:
            raise ModelError(
                f"This needs the [pipeline] extra ({error.name} is not installed). "
                'In a clone of storyseam, run: pip install ".[pipeline]"'
            ) from error
        tf.config.list_physical_devices()  # The search for a GPU logs too.
        _spend_onednn_notice(tf)
    if not verbose:
        tf.get_logger().setLevel(logging.ERROR)
        logging.getLogger("absl").setLevel(logging.ERROR)
    return tf


def _spend_onednn_notice(tf: Any) -> None:
    """oneDNN logs a harmless fallback as an error, once in a process. Let that be now.

    It takes a graph that transposes booleans, and a session that leaves the eager runtime
    unconfigured.
    """
    with tf.Graph().as_default():
        flags = tf.compat.v1.placeholder(tf.bool, [None, None])
        config = tf.compat.v1.ConfigProto(device_count={"GPU": 0}, use_per_session_threads=True)
        with tf.compat.v1.Session(config=config) as session:
            session.run(tf.transpose(flags), {flags: [[True, False]]})


@contextlib.contextmanager
def _filtered_stderr() -> Iterator[None]:
    """Hold back descriptor 2, where C++ writes before it reads its log level, then replay it."""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as held, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(stderr.fileno(), 2)
            held.seek(0)
            stderr.writelines(line for line in held if not _NOISE.match(line))
