"""Learn from real titles which words a title has, and then which phrase makes the best one."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import keras
import numpy as np
from numpy.typing import NDArray

from storyseam import storage
from storyseam.components.artifacts import Artifact, Corpus, Split
from storyseam.components.titles.grammar import TitlerGrammar
from storyseam.components.titles.merit import RealTitles, house_habits, is_title_case
from storyseam.components.titles.settings import Style
from storyseam.components.titles.titled_stories import (
    Programme,
    for_training,
    in_groups,
    programmes,
)
from storyseam.errors import InputError
from storyseam.keras_models.titler import arrays_of, assign, phrase_network, term_network
from storyseam.titles import weights
from storyseam.titles.candidates import Candidates
from storyseam.titles.grammar import word_vectors
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.passages import Passages
from storyseam.titles.terms import Terms
from storyseam.titles.tokens import Tokens
from storyseam.titles.weights import Weights

_BATCHES, _BATCH_SIZES = 100, (32, 1024)


class Titler(Artifact):
    """A folder that ``--titler`` takes, with its learning curves."""

    def history(self) -> list[dict[str, float]]:
        return storage.read_json(self / "history.json")


class _Examples(NamedTuple):
    inputs: list[NDArray]
    targets: NDArray
    weights: NDArray


def titled_programmes(corpus: Corpus, split: Split, style: Style, seed: int) -> list[Programme]:
    return programmes(storage.read_json_lines(corpus.shards(split)), style.stories, seed)


def learn_style(
    output: Titler,
    corpus: Corpus,
    grammar: TitlerGrammar,
    start: str | None,
    settings: Style,
    seed: int,
) -> None:
    """``start`` is the digest of the bundled titler, if training starts from it."""
    train = [*in_groups(for_training(titled_programmes(corpus, "train", settings, seed), seed))]
    validation = [*in_groups(titled_programmes(corpus, "validation", settings, seed))]
    for key, found in (("train", train), ("validation", validation)):
        if not found:
            raise InputError(f'data.{key}: no story has a title. Give transcripts with "titles".')
    arrays = weights.read(grammar / weights.GRAMMAR)
    style = dict(weights.load().style) if start else {}
    style["title_case"] = np.array(is_title_case(t for p in train for t in p.titles if t))
    learned = Weights(Lexicon(arrays), arrays, style)
    if start:
        style |= house_habits(train, learned)
    vectors = word_vectors(arrays, np.arange(len(learned.lexicon.spellings)))
    keras.utils.set_random_seed(seed)
    history: dict[int, dict[str, float]] = {}

    steps: list[tuple[str, Callable[..., _Examples], Callable[[int], keras.Model]]] = [
        ("term", _term_examples, lambda features: term_network(features, vectors)),
        ("phrase", _phrase_examples, phrase_network),
    ]
    for name, examples_of, network_of in steps:
        examples, held_out = (
            _joined(examples_of(programme, learned, settings) for programme in split)
            for split in (train, validation)
        )
        if not (len(examples.targets) and len(held_out.targets)):
            raise InputError("The titled stories have too few words to learn from. Give more.")
        network = network_of(examples.inputs[0].shape[1])
        if start:
            assign(network, style)
        for epoch, loss in enumerate(_fit(network, examples, held_out, settings)):
            print(f"  {name}s, epoch {epoch}: validation loss {loss:.4f}", file=sys.stderr)
            history.setdefault(epoch, {"epoch": epoch})[f"{name}_val_loss"] = loss
        learned = replace(learned, style={**learned.style, **arrays_of(network.layers)})

    storage.copy(grammar / weights.GRAMMAR, output / weights.GRAMMAR)
    weights.write(output / weights.STYLE, learned.style)
    storage.write_json(output / "history.json", list(history.values()))


def _term_examples(programme: Programme, learned: Weights, settings: Style) -> _Examples:
    terms = Terms(Tokens.of(programme.stories, programme.language, learned.lexicon))
    real = RealTitles(programme, learned)
    titled = real.given[terms.story[terms.likely]]
    rows = terms.likely[titled]
    inputs = [terms.features()[titled].astype(np.float16), terms.row[rows].astype(np.int32)]
    weight = settings.weights.get(programme.corpus, 1)
    return _Examples(inputs, real.have(terms)[rows], np.full(len(rows), weight))


def _phrase_examples(programme: Programme, learned: Weights, settings: Style) -> _Examples:
    terms = Terms(Tokens.of(programme.stories, programme.language, learned.lexicon))
    real, salience = RealTitles(programme, learned), terms.salience(learned)
    chosen = Passages(terms, salience).for_titles(real.given)
    candidates = Candidates(terms, salience, chosen, learned)
    weight = settings.weights.get(programme.corpus, 1) * candidates.whole
    return _Examples([candidates.features().astype(np.float16)], real.merit(candidates), weight)


def _joined(parts: Iterable[_Examples]) -> _Examples:
    inputs, targets, counts = zip(*parts, strict=True)
    return _Examples(
        [*map(np.concatenate, zip(*inputs, strict=True))],
        np.concatenate(targets).astype(np.float32),
        np.concatenate(counts).astype(np.float32),
    )


def _fit(
    network: keras.Model, examples: _Examples, held_out: _Examples, settings: Style
) -> Sequence[float]:
    """The validation loss before training and after each epoch. The best weights stay."""
    size = int(np.clip(len(examples.targets) // _BATCHES, *_BATCH_SIZES))
    steps = settings.epochs * (len(examples.targets) // size + 1)
    rate = keras.optimizers.schedules.CosineDecay(settings.learning_rate, steps)
    network.compile(
        keras.optimizers.AdamW(rate, weight_decay=0.02),
        keras.losses.BinaryCrossentropy(from_logits=True),
        steps_per_execution=_BATCHES,
    )
    losses, best = [], network.get_weights()
    for epoch in range(settings.epochs + 1):
        if epoch:
            network.fit(*examples[:2], size, sample_weight=examples.weights, verbose=0)
        losses.append(network.evaluate(*held_out[:2], 4096, 0, held_out.weights))
        if losses[-1] == min(losses):
            best = network.get_weights()
    network.set_weights(best)
    return losses
