"""What the stages hand to each other: a typed folder each. docs/pipeline.md lists their files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from storyseam import storage
from storyseam.evaluation.metrics import Counts
from storyseam.formats.corpus import from_record
from storyseam.text.tokenizer import TextPreparation
from storyseam.transcript import Transcript

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")
HELD_OUT: tuple[Split, ...] = ("validation", "test")
#: Before a language's code, it names one of a corpus's counts.
WORDS_IN = "words_in_"
#: With less of a corpus's words than this, a language is a stray or a slip of the detector.
_LEAST_LANGUAGE_SHARE = 0.1


@dataclass(frozen=True)
class Artifact:
    uri: str

    @property
    def key(self) -> str:
        """The hash of everything that went into it."""
        return self.uri.rpartition("/")[2]

    def __truediv__(self, name: str) -> str:
        return f"{self.uri}/{name}"


class Corpus(Artifact):
    """Valid transcripts in the corpus format, each with its corpus's name; and the rejects."""

    def shards(self, split: Split) -> str:
        return self / f"{split}-*.jsonl.gz"

    def statistics(self) -> dict[str, dict[str, dict[str, int]]]:
        """Split -> corpus -> counts."""
        return storage.read_json(self / "statistics.json")

    def languages(self, split: Split) -> dict[str, list[str]]:
        """Each corpus's languages, with its main one first."""
        languages = {}
        for corpus, counts in self.statistics()[split].items():
            words = sorted((-n, key) for key, n in counts.items() if key.startswith(WORDS_IN))
            codes = [key.removeprefix(WORDS_IN) for _, key in words]
            enough = sum(-n >= _LEAST_LANGUAGE_SHARE * counts["words"] for n, _ in words)
            languages[corpus] = codes[: max(enough, 1)]
        return languages

    def main_languages(self, split: Split) -> dict[str, str]:
        return {corpus: codes[0] for corpus, codes in self.languages(split).items()}

    def training_languages(self) -> list[str]:
        return sorted({code for codes in self.languages("train").values() for code in codes})


class Programmes(Artifact):
    """The held-out transcripts that models are scored on, with loose stories joined up."""

    def transcripts(self, split: Split) -> Iterator[tuple[str, Transcript]]:
        for record in storage.read_json_lines(self / f"{split}-*.jsonl.gz"):
            yield record["corpus"], from_record(record)


class Vocabulary(Artifact):
    """How text becomes ids."""

    def preparation(self) -> TextPreparation:
        return TextPreparation.from_json(storage.read_bytes(self / "text.json").decode())


class Vectors(Vocabulary):
    """Word pieces, with their pretrained tables."""


class Topics(Artifact):
    """Clusters of the training stories."""

    def arrays(self) -> dict[str, NDArray]:
        """``centres`` [topics, ids] and ``idf`` [ids]."""
        return storage.read_arrays(self / "clusters.npz")

    def descriptions(self) -> list[dict[str, Any]]:
        """Each topic's ``prior`` and ``keywords``."""
        return storage.read_json(self / "topics.json")


class Examples(Artifact):
    """Sharded TFRecords, one programme or window a record."""

    def shards(self, split: Split) -> str:
        return self / f"{split}-*.tfrecord"

    def summary(self) -> dict[str, int]:
        """``classes``, and the records in one ``epoch`` and in ``validation``."""
        return storage.read_json(self / "summary.json")


class Weights(Artifact):
    """A trained model: its settings, its best weights and its learning curves."""

    def history(self) -> list[dict[str, float]]:
        return storage.read_json(self / "history.json")


class Bundle(Artifact):
    """A copy of the bundled model that training starts from."""

    def decoder(self) -> dict[str, Any]:
        return storage.read_json(self / "model.json")["settings"]["decoder"]


class Decoder(Artifact):
    """The decoder's settings, chosen on validation data."""

    def settings(self) -> dict[str, Any]:
        return storage.read_json(self / "decoder.json")

    def validation_f1(self) -> float:
        return storage.read_json(self / "validation.json")["f1"]


class Export(Artifact):
    """A serving folder that holds just this model, as version 1."""

    def saved_model(self, task: str) -> str:
        return self / f"{task}/1"


class Evaluation(Artifact):
    """Scores on held-out data, and plots."""

    def scores(self) -> dict[str, dict[str, dict[str, float]]]:
        """Split -> corpus -> figures."""
        return storage.read_json(self / "scores.json")


class Measurements(Artifact):
    """A method's counts on each test programme, and a model's scores for one validation sample."""

    def counts(self, measure: str = "boundaries") -> dict[str, list[Counts]]:
        """By corpus, in the same order for every method."""
        table = storage.read_json(self / "counts.json")[measure]
        return {corpus: [Counts(*row) for row in table[corpus]] for corpus in sorted(table)}

    def sample(self) -> dict[str, NDArray]:
        """``values``, the ``true`` and ``found`` starts and, if there are any, the ``topics``."""
        return storage.read_arrays(self / "sample.npz")

    def sample_sentences(self) -> list[str]:
        return storage.read_json(self / "sample.json")
