"""Distil piece vectors for some fifty languages from a multilingual encoder's own table.

Nothing is learned for any one piece, so a language with no text here is served like the others.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import keras
import numpy as np
import scipy.linalg
import scipy.sparse
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor
from sklearn.preprocessing import normalize

from storyseam import bundled, storage
from storyseam.bundled.encoder import fetch_model
from storyseam.components.artifacts import Corpus, Vectors
from storyseam.components.data import multilingual_pieces
from storyseam.components.data.beam import BeamOptions
from storyseam.components.data.multilingual_pieces import FIRST_PIECE, Piece
from storyseam.components.settings.data import Distillation
from storyseam.components.vectors import sample_passages, two_windows
from storyseam.keras_models.fast import TABLES
from storyseam.keras_models.piece_vectors import PieceProjection
from storyseam.text.sentencepieces import OPENS_WORD
from storyseam.text.tokenizer import Ids

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
#: The bundled vectors were distilled from this commit of it.
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_PIECES, _WEIGHTS = "sentencepiece.bpe.model", "model.safetensors"
#: Of each script's pieces. With ``_LEVELS``, it keeps the tables under 14 MB.
_KEPT_SHARE = 0.55
_LEVELS = 7
#: Translations are sought among this many common pieces in Latin letters, and as many in others.
_COMMON = 16_000
_SHARED_WIDTH = 256
#: The cosine below which two pieces have nothing to do with each other.
_UNRELATED = 0.3
_BATCH = 192


def distil_multilingual_vectors(
    output: Vectors, corpus: Corpus, settings: Distillation, seed: int, beam_options: BeamOptions
) -> None:
    pieces, taught = read_teacher()
    preparation = multilingual_pieces.preparation_of(pieces)
    storage.write_bytes(output / "text.json", preparation.to_json().encode())
    passages = sample_passages(output, corpus, settings.passages, seed, beam_options)
    keras.utils.set_random_seed(seed)
    tables = fit_tables(pieces, taught, passages, settings.steps, np.random.default_rng(seed))
    storage.write_arrays(output / "tables.npz", bundled.pack_tables(tables, _LEVELS))


def read_teacher() -> tuple[list[Piece], NDArray]:
    """The pieces to keep, and the vector with which the encoder reads each."""
    folder = Path(fetch_model(REPOSITORY, REVISION, (_PIECES, _WEIGHTS)))
    teacher = SentencePieceProcessor(model_proto=(folder / _PIECES).read_bytes())
    pieces = multilingual_pieces.choose_pieces(teacher, _KEPT_SHARE)
    with safe_open(folder / _WEIGHTS, "numpy") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    # The encoder's ids are one above SentencePiece's.
    return pieces, table[[piece.source + 1 for piece in pieces]]


def fit_tables(
    pieces: Sequence[Piece],
    taught: NDArray,
    passages: Mapping[str, Sequence[Ids]],
    steps: int,
    random: np.random.Generator,
) -> dict[str, NDArray]:
    """``passages`` are by corpus, so that a change of language never tells two windows apart."""
    scripts = np.array([piece.script for piece in pieces])
    scores = np.array([piece.score for piece in pieces], np.float32)
    vectors = _centred_by_script(normalize(taught), scripts)
    latin, others = _translations(vectors, scripts)

    def shared(weights: NDArray, width: int) -> NDArray:
        return normalize(vectors @ _shared_axes(vectors[latin], vectors[others], weights, width))

    def by_id(table: NDArray) -> NDArray:
        return np.pad(table, [(FIRST_PIECE, 0), (0, 0)]).astype(np.float32)

    # The wording that opens a story is made of common words, so those count for more.
    width = TABLES["lexical_vectors"]
    lexical = shared(np.exp((scores[latin] + scores[others]) / 4), width) * np.sqrt(width)

    rarity = (np.median(scores) - scores[:, None]) / 2
    meanings = shared(np.ones(len(latin)), _SHARED_WIDTH)
    meanings = np.concatenate([meanings, _english_topics(pieces, meanings)], axis=1)
    model = PieceProjection(by_id(meanings), by_id(rarity), TABLES["topic_vectors"])
    model.compile(keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(3e-3, steps)))
    corpora = list(passages.values())
    for step in range(steps):
        corpus = corpora[step % len(corpora)]
        chosen = random.permutation(len(corpus))[:_BATCH]
        model.train_on_batch(tuple(np.stack([two_windows(corpus[n], random) for n in chosen], 1)))
    topic = model.table()
    used = np.unique(np.concatenate([ids for corpus in corpora for ids in corpus]))
    topic /= np.median(np.linalg.norm(topic[used], axis=1))
    return {"topic_vectors": topic, "lexical_vectors": by_id(lexical)}


def _english_topics(pieces: Sequence[Piece], meanings: NDArray) -> NDArray:
    """The topic vectors of each piece's nearest English words, more topical than its own."""
    english = Vectors(str(bundled.VECTORS))
    ids = english.preparation().table
    topics = bundled.unpack_tables(storage.read_arrays(english / "tables.npz"))["topic_vectors/0"]
    spellings = (piece.spelling.partition(OPENS_WORD)[2] for piece in pieces)
    words = {n: ids[word] for n, word in enumerate(spellings) if word[3:] and word in ids}
    keys, values = meanings[list(words)], normalize(topics[list(words.values())])
    parts = []
    for part in np.array_split(meanings, 64):
        closeness = scipy.sparse.csr_array(np.maximum(part @ keys.T - _UNRELATED, 0)) ** 2
        parts.append(closeness @ values / (closeness.sum(axis=1)[:, None] + 0.02))
    return np.concatenate(parts)


def _centred_by_script(vectors: NDArray, scripts: NDArray) -> NDArray:
    for script in np.unique(scripts):
        own = scripts == script
        vectors[own] -= vectors[own].sum(axis=0) / (own.sum() + 100)  # A few have no true mean.
    return normalize(vectors)


def _translations(vectors: NDArray, scripts: NDArray) -> tuple[NDArray, NDArray]:
    """Pieces in Latin letters, and in other scripts, that the encoder reads nearly alike."""
    latin = np.flatnonzero(scripts == "LATIN")[:_COMMON]
    others = np.flatnonzero((scripts != "LATIN") & (scripts != ""))[:_COMMON]
    cosines = vectors[latin] @ vectors[others].T
    firsts = np.concatenate([np.arange(len(latin)), cosines.argmax(axis=0)])
    seconds = np.concatenate([cosines.argmax(axis=1), np.arange(len(others))])
    closeness = cosines[firsts, seconds]
    close = closeness > np.median(closeness)
    return latin[firsts[close]], others[seconds[close]]


def _shared_axes(firsts: NDArray, seconds: NDArray, weights: NDArray, width: int) -> NDArray:
    """The directions in which pairs vary most together, against how much they differ."""
    scales = np.sqrt(weights / weights.sum())[:, None]
    sums, differences = scales * (firsts + seconds), scales * (firsts - seconds)
    together, apart = sums.T @ sums, differences.T @ differences
    apart += np.eye(len(apart)) * apart.trace() / len(apart)
    return scipy.linalg.eigh(together, apart)[1][:, : -width - 1 : -1].astype(np.float32)
