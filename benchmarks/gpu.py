"""Words a second when training the papers' models and `fast`, beside the stock TimeDistributed.

It trains from saved batches, on the backend that KERAS_BACKEND names: jax by default. Unless that
is tensorflow, TensorFlow is not imported, and need not be installed.

\b
  python benchmarks/gpu.py --corpus train.jsonl.gz --save batches.npz
  python benchmarks/gpu.py --batches batches.npz
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

os.environ.setdefault("KERAS_BACKEND", "jax")

import click
import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

import storyseam
from storyseam import bundled
from storyseam.keras_models import context_rnn, fast, hierarchical_rnn
from storyseam.keras_models.base import WORD_RNN, BucketedShape, DataShape, ModelSettings, Tensor
from storyseam.keras_models.buckets import LONGEST, allow_xla, bucket_of
from storyseam.keras_models.layers.packed import PackedTimeDistributed
from storyseam.keras_models.layers.pooling import token_sentences
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN
from storyseam.text.tokenizer import TextPreparation, Tokenizer

BACKEND = keras.backend.backend()
MODELS = {
    "hierarchical_rnn": hierarchical_rnn.Settings,
    "context_rnn": context_rnn.Settings,
    "fast": fast.Settings,
}
#: The stock layer on buckets; ours on buckets, under XLA; and ours on shapes that follow the data.
PATHS = {"stock": "stock TimeDistributed", "static": "static shapes", "dynamic": "dynamic shapes"}
EXAMPLE = Path(__file__).parent.parent / "examples/corpus/train.jsonl"
FORMAT_VERSION = 1
TOPICS = 150


class HideTensorFlow:
    """Keras imports it just to see whether it is there, and it would load a second CUDA."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "tensorflow":
            raise ModuleNotFoundError(name=name)


class SavedBatches(NamedTuple):
    """Arrays of [batches, rows, …]. Every model reads the same word pieces."""

    ids: NDArray
    sizes: NDArray
    #: Each sentence's story, counted through the corpus.
    stories: NDArray
    words: NDArray
    vocabulary: NDArray


def save_batches(path: Path, corpus: Path, shape: tuple[int, int, int]) -> None:
    """``shape`` is batches, rows and sentences. A short corpus is repeated."""
    preparation = TextPreparation.from_json((bundled.VECTORS / "text.json").read_text())
    labelled = (
        (sentence, index in starts)
        for transcript in storyseam.read_all(corpus)
        for starts in [{0, *transcript.story_starts()}]
        for index, sentence in enumerate(transcript.sentences)
    )
    sentences, begins = zip(*islice(cycle(labelled), np.prod(shape)), strict=True)
    pieces, sizes = Tokenizer(preparation).encode([sentence.text for sentence in sentences])
    tokens = sizes.reshape(shape).sum(axis=-1, keepdims=True)
    ids = np.zeros((*shape[:2], tokens.max()), np.int32)
    ids[np.arange(tokens.max()) < tokens] = pieces
    batches = SavedBatches(
        ids=ids,
        sizes=sizes.reshape(shape),
        stories=np.cumsum(begins, dtype=np.int32).reshape(shape),
        words=np.reshape([sentence.word_count for sentence in sentences], shape),
        vocabulary=np.array(preparation.vocabulary_size),
    )
    with path.open("xb") as file:
        np.savez_compressed(file, format_version=FORMAT_VERSION, **batches._asdict())


def load_batches(path: Path) -> SavedBatches:
    try:
        with np.load(path) as arrays:
            if arrays["format_version"] == FORMAT_VERSION:
                return SavedBatches(*(arrays[name] for name in SavedBatches._fields))
    except (ValueError, KeyError, TypeError, EOFError):
        pass
    raise click.ClickException(f"{path} holds no batches of this version. Make them with --save.")


def steps(saved: SavedBatches, model: keras.Model, target: str, bucketed: bool) -> Iterator[tuple]:
    """The inputs, targets and weights of each batch."""
    for ids, sizes, stories in zip(saved.ids, saved.sizes, saved.stories, strict=True):
        rows, length = sizes.shape
        own = (sizes.sum(axis=1).max(), length, sizes.max())
        tokens, sentences, longest = bucket_of(sizes) if bucketed else own
        changes = np.diff(stories, prepend=stories[:, :1])
        inputs = {
            "ids": _widened(ids[:, :tokens], tokens),
            "sizes": _widened(sizes, sentences),
            "lengths": np.full(rows, length, np.int32),
            "evidence": np.full((rows, sentences, EVIDENCE_CHANNELS), UNKNOWN, np.float32),
            LONGEST: np.zeros((rows, longest), np.int32),
        }
        yield (
            {name: inputs[name] for name in model.input},
            _widened(changes if target == "gaps" else stories % TOPICS, sentences),
            _widened(np.ones(sizes.shape, np.float32), sentences),
        )


def _widened(values: NDArray, width: int) -> NDArray:
    return np.pad(values, [(0, 0), (0, width - values.shape[1])])


class StockWords(keras.layers.Layer):
    """Stands in for ``PackedTimeDistributed``, with each sentence padded to the longest."""

    def __init__(self, rnn: keras.layers.RNN, sentences: int, name: str) -> None:
        super().__init__(name=name)
        self.sentences, self.units = sentences, rnn.units
        rnn = type(rnn).from_config(rnn.get_config() | {"return_state": False})
        self.stock = keras.layers.TimeDistributed(rnn)

    def build(self, vectors_shape: tuple) -> None:
        self.stock.build((None, self.sentences, None, vectors_shape[-1]))

    def compute_output_shape(self, vectors_shape: tuple) -> tuple:
        return (*vectors_shape[:2], self.units)

    def call(self, vectors: Tensor, sizes: Tensor, longest: Tensor) -> Tensor:
        (rows, tokens, width), words = ops.shape(vectors), ops.shape(longest)[1]
        # The stock layer is wrong unless it knows the number of sentences when it is traced.
        starts = ops.reshape(ops.cumsum(sizes, axis=1) - sizes, (rows, self.sentences))
        starts += tokens * ops.arange(rows)[:, None]
        places = ops.minimum(starts[..., None] + ops.arange(words), rows * tokens - 1)
        outputs = self.stock(ops.take(ops.reshape(vectors, (-1, width)), places, axis=0))
        sentence = ops.maximum(token_sentences(sizes, tokens), 0)
        word = ops.reshape(ops.arange(rows * tokens), (rows, tokens)) - ops.take(starts, sentence)
        places = sentence * words + ops.minimum(word, words - 1)
        return ops.take(ops.reshape(outputs, (-1, self.units)), places, axis=0)


def build(settings: ModelSettings, path: str, saved: SavedBatches) -> keras.Model:
    keras.utils.set_random_seed(0)
    shape = DataShape if path == "dynamic" else BucketedShape
    model = settings.build(shape(int(saved.vocabulary), 2 if settings.target == "gaps" else TOPICS))
    for layer in model.layers:
        if layer.name in fast.TABLES:
            layer.table.assign(keras.random.normal(layer.table.shape, stddev=0.1, seed=0))
    if path == "stock":
        sentences = bucket_of(saved.sizes[0]).sentences

        def swapped(layer: keras.Layer) -> keras.Layer:
            is_ours = isinstance(layer, PackedTimeDistributed)
            return StockWords(layer.layer, sentences, layer.name) if is_ours else layer

        packed, model = model, keras.models.clone_model(model, clone_function=swapped)
        model.get_layer(WORD_RNN).set_weights(packed.get_layer(WORD_RNN).get_weights())
    return model


def measure(
    settings: ModelSettings, path: str, saved: SavedBatches, passes: int, clock: Callable[[], float]
) -> tuple[float, list[float], list[float]]:
    """Words a second, and each pass's seconds and loss. The first, which compiles, is left out."""
    model = build(settings, path, saved)
    xla = BACKEND == "jax" or (BACKEND == "tensorflow" and path == "static")
    if xla:
        allow_xla(model)
    loss = keras.losses.SparseCategoricalCrossentropy(reduction="mean_with_sample_weight")
    model.compile("adam", loss, jit_compile=xla)
    batches = list(steps(saved, model, settings.target, path != "dynamic"))
    seconds, losses = [], []
    for _ in range(1 + passes):
        began = clock()
        # Reading a step's loss waits for the device.
        losses.append(np.mean([float(model.train_on_batch(*batch)) for batch in batches]))
        seconds.append(clock() - began)
    return saved.words.sum() / np.median(seconds[1:]), seconds, losses


def device() -> str:
    value = keras.Variable(0.0).value
    return getattr(value.device, "device_kind", str(value.device))


_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--batches", type=_FILE, help="Saved batches. Without it, those of --corpus.")
@click.option("--corpus", type=_FILE, default=EXAMPLE, help="Transcripts to make batches of.")
@click.option("--save", type=click.Path(path_type=Path), help="Only write them, to this new file.")
@click.option("--steps", "count", type=_COUNT, default=2, help="Batches to make.")
@click.option("--batch-size", type=_COUNT, default=8, help="Rows in each.")
@click.option("--sentences", type=_COUNT, default=32, help="Sentences in a row.")
@click.option("--model", "names", type=click.Choice(MODELS), multiple=True, help="Not all three.")
@click.option("--path", "paths", type=click.Choice(PATHS), multiple=True, help="Not all three.")
@click.option("--units", type=_COUNT, help="In place of each model's default width.")
@click.option(
    "--precision",
    type=click.Choice(["float32", "mixed_float16", "mixed_bfloat16"]),
    default="float32",
)
@click.option("--passes", type=_COUNT, default=3, help="Timed passes over the batches.")
@click.option("--cpu-time", is_flag=True, help="For a busy CPU: count this process's time alone.")
def main(
    batches: Path | None,
    corpus: Path,
    save: Path | None,
    count: int,
    batch_size: int,
    sentences: int,
    names: tuple[str, ...],
    paths: tuple[str, ...],
    units: int | None,
    precision: str,
    passes: int,
    cpu_time: bool,
) -> None:
    if BACKEND != "tensorflow":
        sys.meta_path.insert(0, HideTensorFlow)
    with TemporaryDirectory() as folder:
        if save or not batches:
            batches = save or Path(folder, "batches.npz")
            try:
                save_batches(batches, corpus, (count, batch_size, sentences))
            except (storyseam.InputError, OSError) as error:
                raise click.ClickException(str(error)) from None
        saved = load_batches(batches)
    shapes = len(set(map(bucket_of, saved.sizes)))
    print("Batches: {}. Rows in each: {}. Sentences in a row: {}.".format(*saved.sizes.shape))
    print(f"Words: {saved.words.sum():,}. Shapes to compile: {shapes}.")
    if save:
        return
    keras.config.set_dtype_policy(precision)
    print(f"Keras {keras.__version__} with {BACKEND} on {device()}, in {precision}\n")
    print(f"{'model':<18}{'path':<23}words a second  over stock  first pass  loss")
    clock = time.process_time if cpu_time else time.perf_counter
    for name in names or MODELS:
        settings, stock = MODELS[name](**({"units": units} if units else {})), None
        for path in paths or PATHS:
            # `fast` has no word RNN, and JAX compiles no shape that follows the data.
            if (name, path) == ("fast", "stock") or (BACKEND, path) == ("jax", "dynamic"):
                continue
            rate, seconds, losses = measure(settings, path, saved, passes, clock)
            stock = rate if path == "stock" else stock
            ratio = f"{rate / stock:.1f}" if stock else ""
            print(
                f"{name:<18}{PATHS[path]:<23}{rate:>14,.0f}{ratio:>12}{seconds[0]:>10.1f} s"
                f"  {losses[0]:.4f} to {losses[-1]:.4f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
