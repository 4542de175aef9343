"""LSTMs that read the sentences on either side of each gap, and attention between the sides."""

from typing import Literal, get_args

import keras
from keras import ops

from storyseam.keras_models.base import Tensor

Side = Literal["before", "after"]
Attention = Literal["none", "static", "dynamic"]


@keras.saving.register_keras_serializable("storyseam")
class GapContext(keras.layers.Layer):
    """Describes each gap by the ``steps`` sentences on either side of it.

    Takes ``vectors`` [transcripts, sentences, width] and ``lengths`` [transcripts]. Row i of the
    result is the gap before sentence i: each side's last LSTM output and then, with attention,
    what each side gathers from the other's outputs, ``[s_p; s_f; m_p; m_f]`` in Meng et al.
    """

    def __init__(self, units: int, steps: int, attention: Attention, **kwargs: object) -> None:
        if attention not in get_args(Attention):
            raise ValueError(f"attention must be one of {get_args(Attention)}, not {attention!r}")
        super().__init__(**kwargs)
        self.units, self.steps, self.attention = units, steps, attention
        self.readers = [
            WindowLSTM(units, steps, side, dtype=self.dtype_policy, name=side)
            for side in get_args(Side)
        ]
        self.attenders = [
            SideAttention(attention == "dynamic", dtype=self.dtype_policy, name=f"{side}_attention")
            for side in get_args(Side)
            if attention != "none"
        ]

    def build(self, vectors_shape: tuple, lengths_shape: tuple) -> None:
        for reader in self.readers:
            reader.build(vectors_shape)
        for attender in self.attenders:
            attender.build((None, self.units))

    def compute_output_shape(self, vectors_shape: tuple, lengths_shape: tuple) -> tuple:
        return (*vectors_shape[:2], self.units * (len(self.readers) + len(self.attenders)))

    def call(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        before, after = (reader(vectors, lengths) for reader in self.readers)
        features = [outputs[-1] for outputs, _ in (before, after)]
        if self.attenders:
            features += [self.attenders[0](*before, *after), self.attenders[1](*after, *before)]
        shape = self.compute_output_shape(ops.shape(vectors), ops.shape(lengths))
        return ops.reshape(ops.concatenate(features, axis=1), shape)

    def get_config(self) -> dict:
        settings = {"units": self.units, "steps": self.steps, "attention": self.attention}
        return super().get_config() | settings


@keras.saving.register_keras_serializable("storyseam")
class WindowLSTM(keras.layers.Layer):
    """An LSTM that reads the ``steps`` sentences on one side of each gap, toward the gap.

    Takes ``vectors`` [transcripts, sentences, width] and ``lengths`` [transcripts]. Gives its
    output at each step, [gaps, units], and which steps lie inside the transcript, [steps, gaps];
    the others give zeros. Gaps are counted through the batch, one before each sentence.

    Its weights are laid out as ``keras.layers.LSTM``'s are. That layer would project a sentence
    again in every window that holds it; this one does so once.
    """

    def __init__(self, units: int, steps: int, side: Side, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.units, self.steps, self.side = units, steps, side
        self.cell = keras.layers.LSTMCell(units, dtype=self.dtype_policy, name="cell")

    def build(self, vectors_shape: tuple) -> None:
        self.cell.build((None, vectors_shape[-1]))

    def call(self, vectors: Tensor, lengths: Tensor) -> tuple[list[Tensor], Tensor]:
        transcripts, sentences, width = ops.shape(vectors)
        offsets = range(-self.steps, 0) if self.side == "before" else reversed(range(self.steps))
        place = ops.arange(sentences) + ops.array(list(offsets), "int32")[:, None, None]
        inside = (place >= 0) & (place < lengths[:, None])
        rows = ops.where(inside, place + sentences * ops.arange(transcripts)[:, None], -1)
        rows = ops.reshape(rows, (self.steps, -1))

        # Steps outside the transcript come first. They read row -1, whose zeros keep the state 0.
        projected = ops.matmul(ops.reshape(vectors, (-1, width)), self.cell.kernel)
        projected = ops.pad(ops.add(projected, self.cell.bias), ((0, 1), (0, 0)))
        outputs: list[Tensor] = []
        memory = 0.0
        for row in ops.unstack(rows, self.steps):
            gates = ops.take(projected, row, axis=0)
            if outputs:
                gates += ops.matmul(outputs[-1], self.cell.recurrent_kernel)
            write, keep, candidate, read = ops.split(gates, 4, axis=1)
            memory = ops.sigmoid(keep) * memory + ops.sigmoid(write) * ops.tanh(candidate)
            outputs.append(ops.sigmoid(read) * ops.tanh(memory))
        return outputs, rows >= 0

    def get_config(self) -> dict:
        return super().get_config() | {"units": self.units, "steps": self.steps, "side": self.side}


@keras.saving.register_keras_serializable("storyseam")
class SideAttention(keras.layers.Layer):
    """What one side of each gap gathers from the other, given each ``WindowLSTM``'s results.

    Static attention asks once, with the side's last output (equations 8 to 10). The paper gives no
    equations for dynamic attention. This is that of Rocktäschel et al. (2016), which it cites:
    every step asks, and what it gathers goes into the next step's query and result.
    """

    def __init__(self, dynamic: bool, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.every_step = dynamic

    def build(self, output_shape: tuple) -> None:
        square = (output_shape[-1], output_shape[-1])
        self.query_kernel = self.add_weight(square, name="query_kernel")
        self.key_kernel = self.add_weight(square, name="key_kernel")
        self.score_kernel = self.add_weight((square[0], 1), name="score_kernel")
        if self.every_step:
            self.requery_kernel = self.add_weight(square, name="requery_kernel")
            self.carry_kernel = self.add_weight(square, name="carry_kernel")

    def call(
        self, own: list[Tensor], own_inside: Tensor, other: list[Tensor], other_inside: Tensor
    ) -> Tensor:
        values = ops.stack(other)
        keys = _project(values, self.key_kernel)

        def gather(query: Tensor) -> Tensor:
            scores = _project(ops.tanh(keys + query), self.score_kernel)
            # Finite, even in float16, since the first gap has no sentence before it.
            scores = ops.where(other_inside[..., None], scores, -1e4)
            return ops.sum(ops.softmax(scores, axis=0) * values, axis=0)

        if not self.every_step:
            return gather(ops.matmul(own[-1], self.query_kernel))
        gathered = ops.zeros_like(own[0])
        for step, output in enumerate(own):
            found = gather(
                ops.matmul(output, self.query_kernel) + ops.matmul(gathered, self.requery_kernel)
            )
            carried = ops.tanh(ops.matmul(gathered, self.carry_kernel))
            gathered = ops.where(own_inside[step, :, None], found + carried, gathered)
        return gathered

    def get_config(self) -> dict:
        return super().get_config() | {"dynamic": self.every_step}


def _project(steps: Tensor, kernel: Tensor) -> Tensor:
    """One matrix product for [steps, gaps, width], whose gradient is quicker than a batch's."""
    product = ops.matmul(ops.reshape(steps, (-1, kernel.shape[0])), kernel)
    return ops.reshape(product, (steps.shape[0], -1, kernel.shape[1]))
