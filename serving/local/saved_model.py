"""A SavedModel in a session of its own, which is how TF Serving runs it."""

import math
from typing import Any

from storyseam import storage
from storyseam.serving.protocol.signature import Tensors
from storyseam.serving.protocol.status import Code, StatusError, invalid
from storyseam.serving.tensorflow_import import import_tensorflow

_LONGEST_TIMEOUT = 86_400.0


class SavedModel:
    """Safe to run from several threads. Its memory is freed with its last reference."""

    def __init__(self, folder: str) -> None:
        self._tf = tf = import_tensorflow()
        config = tf.compat.v1.ConfigProto(
            allow_soft_placement=True, gpu_options={"allow_growth": True}
        )
        self._session = tf.compat.v1.Session(graph=tf.Graph(), config=config)
        try:
            with storage.local_copy(folder) as local:
                graph = tf.compat.v1.saved_model.load(self._session, ["serve"], local)
        except tf.errors.OpError as error:
            raise _status_of(error) from error
        except Exception as error:  # Each damaged file has an exception of its own.
            raise StatusError(Code.DATA_LOSS, " ".join(str(error).split())) from error
        #: ``SignatureDef`` messages by name: copies, which do not keep the whole graph alive.
        self.signatures: dict[str, Any] = {
            name: type(signature).FromString(signature.SerializeToString())
            for name, signature in graph.signature_def.items()
        }

    def signature(self, name: str) -> Any:
        if name not in self.signatures:
            raise StatusError(
                Code.FAILED_PRECONDITION, f'Serving signature key "{name}" not found.'
            )
        return self.signatures[name]

    def run(self, signature_name: str, inputs: Tensors, timeout: float = math.inf) -> Tensors:
        tf, signature = self._tf, self.signature(signature_name)
        if inputs.keys() != set(signature.inputs):
            raise invalid(
                f"Signature {signature_name} takes {sorted(signature.inputs)}, "
                f"not {sorted(inputs)}."
            )
        options = tf.compat.v1.RunOptions()
        if timeout < _LONGEST_TIMEOUT:
            options.timeout_in_ms = max(math.ceil(timeout * 1000), 1)
        try:
            return self._session.run(
                {name: tensor.name for name, tensor in signature.outputs.items()},
                {signature.inputs[name].name: value for name, value in inputs.items()},
                options=options,
            )
        except tf.errors.OpError as error:
            raise _status_of(error) from error
        except (TypeError, ValueError) as error:  # The session checks the shapes that it is fed.
            raise invalid(str(error)) from error


def _status_of(error: Any) -> StatusError:
    # The session wraps the kernel's message in a Python traceback; the first error has it plain.
    while isinstance(error.__context__, type(error)):
        error = error.__context__
    return StatusError(Code(error.error_code), " ".join(error.message.split()))
