"""Replay an export's warm-up requests, so that no caller pays for the first run."""

import tensorflow as tf
from google.protobuf.message import DecodeError
from tensorflow_serving.apis import prediction_log_pb2

from storyseam import storage
from storyseam.scorer import DEFAULT_SIGNATURE
from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.status import Code, StatusError, invalid
from storyseam.serving.server.options import Options
from storyseam.serving.server.tensors import read_inputs

MOST_RECORDS = 1000
_FILE = "tf_serving_warmup_requests"


def warm_up(model: SavedModel, folder: str) -> None:
    """Raises ``StatusError`` for a bad file or a failed request, and the version does not load."""
    path = f"{folder}/assets.extra/{_FILE}"
    try:
        if not storage.exists(path):
            return
        with storage.local_copy(f"{folder}/assets.extra") as local:
            records = tf.compat.v1.io.tf_record_iterator(f"{local}/{_FILE}")
            logs = map(prediction_log_pb2.PredictionLog.FromString, records)
            requests = [log.predict_log.request for log in logs]
    except (DecodeError, OSError, tf.errors.OpError) as error:
        raise StatusError(Code.DATA_LOSS, f"{path}: {error}") from None
    if len(requests) > MOST_RECORDS:
        raise invalid(f"Number of warmup records exceeds the maximum ({MOST_RECORDS}) at {path}")
    for request in requests:
        name = request.model_spec.signature_name or DEFAULT_SIGNATURE
        model.run(name, read_inputs(request.inputs, model.signature(name), Options()))
