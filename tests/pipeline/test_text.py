"""tensorflow-text and the light install apply one text preparation, to the same ids."""

import random
import sys

import pytest

from storyseam import bundled
from storyseam.components.artifacts import Vocabulary
from storyseam.components.data.tf_folding import fold_in_graph
from storyseam.components.data.tf_tokenizer import GraphTokenizer
from storyseam.text.tokenizer import TextPreparation, Tokenizer, fold, for_any_script
from tests.pipeline import runs

PIECES = Vocabulary(str(bundled.VECTORS)).preparation()
TABLE = {"cafe": 2, "cafes": 2, "it": 3, "'": 4, "s": 5, "-": 6, "strasse": 7, "3": 8}
PARTS = [
    *[
        "Café",
        "CAFE\u0301S",
        "it\u2019s",
        "Straße",
        "unbelievably",
        "3.5%",
        "$20",
        "a_b",
        "x" * 101,
    ],
    *["—", "…", "--", "♪", "🙂", "日本語", "Ελλάς", "İ", "ﬁne", "½", "™", "[SEP]", "##ing", "`"],
    *["सड़क", "ถนน", "الطريق؟", "。", "«", "¿", "\x85", "\x1c", "\u3000"],
    *["It", "it", "3", ".", ",", "?!"],
    *[" ", " ", "\t", "\n", "\u00a0", "\u200b", "\u00ad", "\x00", "\ufeff", "\u2028", "\uff21"],
]


@pytest.mark.parametrize(
    "preparation",
    [
        PIECES,
        TextPreparation("words", TABLE, unknown=1),
        TextPreparation("stems", TABLE),
        for_any_script(TextPreparation("words", TABLE | {"日": 9, "सड़क": 10}, unknown=1)),
        Vocabulary(str(bundled.vectors("multilingual"))).preparation(),
    ],
    ids=["pieces", "words", "stems", "any script", "multilingual"],
)
def test_both_give_equal_ids(preparation):
    choose = random.Random(0)
    sentences = ["".join(choose.choices(PARTS, k=choose.randrange(8))) for _ in range(1500)]
    sentences += [sentence["text"] for sentence in runs.records()[0]["sentences"]]
    stored = TextPreparation.from_json(preparation.to_json())
    light, graph = Tokenizer(stored).encode(sentences), GraphTokenizer(stored).encode(sentences)
    assert [ids.tolist() for ids in light] == [ids.tolist() for ids in graph]


def test_the_graph_folds_every_character_as_python_does():
    characters = [*filter(str.isprintable, map(chr, range(sys.maxunicode + 1)))]
    sentences = ["".join(characters[at : at + 50]) for at in range(0, len(characters), 50)]
    # The iota subscript folds to a letter, so it has no one place among other marks.
    sentences = ["", "PLAIN", *(text.replace("\u0345", "") for text in sentences), "\u0345"]
    assert [text.decode() for text in fold_in_graph(sentences).numpy()] == [*map(fold, sentences)]


def test_text_is_folded_split_and_closed():
    ids, sizes = Tokenizer(PIECES).encode(["Café\u2019s UNBELIEVABLY—🙂", ""])
    pieces = ["cafe", "'", "s", "un", "##bel", "##ie", "##va", "##bly", "-", "-", "[UNK]", "[SEP]"]
    assert ids.tolist() == [PIECES.table[piece] for piece in [*pieces, "[SEP]"]]
    assert sizes.tolist() == [12, 1]
