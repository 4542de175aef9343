"""Training on languages other than English."""

import numpy as np
import pytest

from storyseam import bundled
from storyseam.components.artifacts import Corpus, Programmes, Vectors, Vocabulary
from storyseam.components.data import bulletins, piece_swaps
from storyseam.components.data.bulletin_wording import WORDINGS
from storyseam.components.data.passage import Passage, Side
from storyseam.components.data.sources import find_sources
from storyseam.components.data.stems import stem_of
from storyseam.components.ingest import ingest
from storyseam.components.programmes import programmes
from storyseam.components.settings.data import Data
from storyseam.components.vocabulary import vocabulary
from storyseam.errors import InputError
from storyseam.pipelines.config import parse_config
from storyseam.serving.local.onnx_scorer import tokenizer
from storyseam.text.tokenizer import Tokenizer
from tests.pipeline import runs
from tests.pipeline.test_made_programmes import passage

LINES = {
    "de": "Die Straßen am Fluss sind gesperrt, und über die Straße im Tal fließt das Wasser.",
    "hi": "नदी के पास की सड़क आज रात बंद है और सड़कें पानी में डूबी हैं।",
    "en": "The river road is closed tonight, after a week of heavy rain.",
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Loose stories, a folder for each language. None states its own."""
    folder, data = tmp_path_factory.mktemp("languages"), {"train": [], "validation": []}
    for language, line in LINES.items():
        stories = [{"id": f"{n}", "sentences": [{"text": line, "story": 0}] * 3} for n in range(3)]
        for split, paths in data.items():
            paths.append(runs.write_lines(folder / language / f"{split}.jsonl", stories))
    corpus = Corpus(str(folder / "out"))
    ingest(corpus, find_sources(Data(**data)), "stories", 0.1, 0, [])
    return corpus


def test_a_pseudo_programme_keeps_to_one_language(corpus, tmp_path):
    assert corpus.languages("train") == {language: [language] for language in LINES}
    held_out = Programmes(str(tmp_path))
    programmes(held_out, corpus, "stories", 1000, [])
    joined = {
        name: (each.language, {s.text for s in each.sentences})
        for name, each in held_out.transcripts("validation")
    }
    assert joined == {
        "pseudo_programmes" + f"_{code}" * (code != "en"): (code, {line})
        for code, line in LINES.items()
    }


def test_stems_are_each_languages_own_and_keep_their_marks(corpus, tmp_path):
    stems = Vocabulary(str(tmp_path))
    vocabulary(stems, corpus, "stems", 100, 1, [])

    def ids(text):
        return Tokenizer(stems.preparation()).encode([text])[0].tolist()

    assert ids("Straßen") == ids("STRASSE") != []
    assert ids("सड़क") == ids("सड़कें") != []
    assert len(ids("पानी")) == 1
    assert ids("über die") == ids("the") == []
    assert stem_of("ghoshi", "tlh") == "ghoshi"


def test_the_config_names_a_language_as_people_write_it():
    for written, code in (("pt-BR", "pt"), ("German", "de"), (False, "no")):
        assert parse_config(runs.tree("runs", language=written), "my.yaml").language == code
    with pytest.raises(InputError, match="BCP 47"):
        parse_config(runs.tree("runs", language="Klingonese"), "my.yaml")


@pytest.mark.parametrize("language", [*WORDINGS, "zh"])
def test_a_bulletin_is_framed_only_in_its_own_language(language):
    items = [bulletins.Item(passage(8).with_side({Side.KIND: 0}), language=language)] * 30
    parts = bulletins.framed(items, 0, tokenizer(), np.random.default_rng(0))
    assert bool(parts) == (language in WORDINGS)
    if parts:
        whole = Passage.join(parts)
        assert (whole.labels.sum(), whole.sizes.sum()) == (32, len(whole.ids))


def test_swapped_pieces_keep_their_meaning_repeats_and_punctuation(monkeypatch):
    monkeypatch.setattr(piece_swaps, "_CANDIDATES", 1500)
    vectors = Vectors(str(bundled.vectors("multilingual")))
    swap, spellings = piece_swaps.PieceSwaps(vectors), vectors.preparation().spellings()
    ids, _ = tokenizer("multilingual").encode(["And, and."])
    draws = [[spellings[n] for n in swap(ids, np.random.default_rng(seed))] for seed in range(40)]
    assert all(draw == [draw[0], ",", draw[0], ".", "</s>"] for draw in draws)
    assert {"und", "et", "и", "και"} & {draw[0] for draw in draws}
