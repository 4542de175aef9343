"""A word RNN over every sentence at once, which computes little padding."""

from collections.abc import Iterator

import keras
from keras import ops

from storyseam.keras_models.base import Tensor

#: More stages compute less padding, but each is one more loop in the graph.
STAGES = 5
STATIC_STAGES = 4

#: A number or, in a TensorFlow graph, a tensor.
Size = int | Tensor
#: Its first step, the step after its last, and how many of the longest sentences it runs.
Stage = tuple[Size, Size, Size]


@keras.saving.register_keras_serializable("storyseam")
class PackedTimeDistributed(keras.layers.TimeDistributed):
    """Runs an RNN over each sentence, with sentences folded into the batch and packed by length.

    Time is cut into a few stages. Each takes only the sentences that have not yet ended, and goes
    on from their states. The RNN sees no mask, so an LSTM stays eligible for cuDNN.

    Takes ``vectors`` [transcripts, tokens, width] and ``sizes`` [transcripts, sentences]. Gives the
    RNN's output at each token, [transcripts, tokens, units], with zeros for padding.

    The stages follow the sizes, which XLA cannot compile. Given ``longest`` [transcripts, steps],
    where no sentence has more tokens than ``steps``, they follow the inputs' shapes alone.
    """

    def __init__(self, layer: keras.layers.RNN, **kwargs: object) -> None:
        if not (layer.return_sequences and layer.return_state):
            raise ValueError(f"{layer.name} needs return_sequences=True and return_state=True")
        super().__init__(layer, **kwargs)

    def build(self, vectors_shape: tuple, sizes_shape: tuple) -> None:
        super().build((*sizes_shape, None, vectors_shape[-1]))

    def compute_output_shape(self, vectors_shape: tuple, sizes_shape: tuple) -> tuple:
        return (*vectors_shape[:2], self.layer.units)

    def call(self, vectors: Tensor, sizes: Tensor, longest: Tensor | None = None) -> Tensor:
        transcripts, tokens, width = ops.shape(vectors)
        vectors = ops.reshape(vectors, (-1, width))
        starts = ops.cumsum(sizes, axis=1) - sizes + tokens * ops.arange(transcripts)[:, None]
        starts, sizes = ops.reshape(starts, (-1,)), ops.reshape(sizes, (-1,))
        longest_first = ops.argsort(-sizes)
        starts, sizes = ops.take(starts, longest_first), ops.take(sizes, longest_first)

        if longest is None:
            stages = _fitted_stages(sizes)
        else:
            stages = _static_stages(
                ops.shape(sizes)[0], transcripts * tokens, ops.shape(longest)[1]
            )
        state, outputs, places = None, [], []
        for begin, end, rows in stages:
            steps = ops.arange(begin, end, dtype="int32")
            place = ops.where(steps < sizes[:rows, None], starts[:rows, None] + steps, -1)
            output, *state = self.layer(
                ops.take(vectors, place, axis=0),
                initial_state=state and [part[:rows] for part in state],
            )
            outputs.append(ops.reshape(output, (-1, self.layer.units)))
            places.append(ops.reshape(place, (-1,)))

        # This puts each output at its token, and drops those at -1, past their sentence's end.
        by_token = ops.segment_sum(
            ops.concatenate(outputs), ops.concatenate(places), transcripts * tokens
        )
        return ops.reshape(by_token, (transcripts, tokens, self.layer.units))


def _fitted_stages(sizes: Tensor) -> Iterator[Stage]:
    begin = 0
    for end in ops.unstack(stage_ends(sizes), STAGES):
        # An RNN refuses an empty input, so a stage with no work runs one step of one row.
        end = ops.maximum(end, begin + 1)
        yield begin, end, ops.maximum(ops.count_nonzero(sizes > begin), 1)
        begin = end


def _static_stages(sentences: Size, tokens: Size, steps: Size) -> Iterator[Stage]:
    """Each stage is twice as long as the last, with as many rows as the tokens could fill.

    So a stage after the first computes at most ``tokens`` outputs, however long a sentence is.
    """
    begin = 0
    for halvings in reversed(range(STATIC_STAGES)):
        end = steps // 2**halvings
        yield begin, end, _smaller(sentences, tokens // (begin + 1) + 1)
        begin = end


def _smaller(first: Size, second: Size) -> Size:
    """By arithmetic, so that Python's numbers stay numbers and TensorFlow's tensors tensors."""
    return (first + second - abs(first - second)) // 2


def stage_ends(sizes: Tensor) -> Tensor:
    """The step at which each stage ends, in order. Each cut in turn saves the most padding."""
    sizes = ops.sort(sizes)
    ends = [sizes[-1]]
    padded = ops.where(sizes > 0, sizes[-1], 0)
    for _ in range(STAGES - 1):
        # A cut at a sentence's end frees it and the shorter sentences that end in its stage.
        first_in_stage = ops.cast(ops.searchsorted(padded, padded), "int32")
        freed = ops.arange(ops.shape(sizes)[0]) + 1 - first_in_stage
        saved = ops.cast(freed, "float32") * ops.cast(padded - sizes, "float32")
        cut = ops.take(sizes, ops.argmax(saved))
        padded = ops.where(sizes <= cut, ops.minimum(padded, cut), padded)
        ends.append(cut)
    return ops.sort(ops.stack(ends))
