"""The devices that training runs on, and each one's share of a batch."""

import os
import shutil
import sys
from typing import Any

import tensorflow as tf


def distribution_strategy() -> Any:
    """Over every GPU that there is. It says which devices those are."""
    gpus = tf.config.list_logical_devices("GPU")
    devices = gpus or tf.config.list_logical_devices("CPU")
    print(f"  devices: {', '.join(map(_described, devices))}", file=sys.stderr)
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if not gpus and not hidden and shutil.which("nvidia-smi"):
        print(
            "warning: this machine has NVIDIA's driver, but TensorFlow can use no GPU. In a clone "
            'of storyseam, run: pip install ".[gpu]". TF_CPP_MIN_LOG_LEVEL=0 shows the cause.',
            file=sys.stderr,
        )
    return tf.distribute.MirroredStrategy(devices) if devices[1:] else tf.distribute.get_strategy()


def _described(device: Any) -> str:
    name = device.name.removeprefix("/device:")
    cards = tf.config.get_visible_devices("GPU")
    if device.device_type != "GPU" or len(cards) != len(tf.config.list_logical_devices("GPU")):
        return name
    details = tf.config.experimental.get_device_details(cards[int(name.removeprefix("GPU:"))])
    return f"{name} ({details.get('device_name', 'unnamed')})"


def shared_out(batches: tf.data.Dataset, strategy: Any) -> Any:
    """Deals the rows of each batch of (inputs, targets, weights) to the devices in turn.

    Keras needs shares of one size, and no model takes an empty one. So a short share is filled
    with a repeated row, which has no weight unless the device has no other.
    """
    devices = strategy.num_replicas_in_sync
    if devices == 1:
        return batches

    def shares(*batch: Any) -> tf.data.Dataset:
        count = tf.shape(tf.nest.flatten(batch)[0], tf.int64)[0]

        def share(device: Any) -> Any:
            places = tf.range(device, -(-count // devices) * devices, devices)
            inputs, targets, weights = tf.nest.map_structure(
                lambda values: tf.gather(values, places % count), batch
            )
            counted = tf.cast((places < count) | (places == device), tf.float32)[:, None]
            return inputs, targets, {name: values * counted for name, values in weights.items()}

        return tf.data.Dataset.range(devices).map(share)

    return strategy.distribute_datasets_from_function(lambda _: batches.flat_map(shares))
