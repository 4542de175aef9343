"""A ``TextPreparation`` applied by tensorflow-text, with ops that stock TF Serving links."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text

from storyseam.components.data.tf_folding import fold_in_graph
from storyseam.text import sentencepieces
from storyseam.text.tokenizer import CONTINUES_WORD, LONGEST_WORD_BYTES, Ids, TextPreparation

_MISSING = -1


def split_words(sentences: tf.Tensor, preparation: TextPreparation) -> tf.RaggedTensor:
    """[sentences] strings -> [sentences, (words)], as the table spells them."""
    text = fold_in_graph(sentences)
    for pattern, replacement in preparation.rewrites:
        text = tf.strings.regex_replace(text, pattern, replacement)
    return tf_text.regex_split(text, preparation.delimiter, preparation.kept_delimiter)


class GraphTokenizer(tf.Module):
    def __init__(self, preparation: TextPreparation) -> None:
        super().__init__()
        # Behind a function, or tf.Module would track each of the table's entries.
        self._preparation = lambda: preparation
        if preparation.sentencepiece:
            model = sentencepieces.as_bytes(preparation.sentencepiece)
            self.model = tf_text.SentencepieceTokenizer(model, add_eos=True)
            return
        entries = tf.lookup.KeyValueTensorInitializer(
            list(preparation.table), list(preparation.table.values()), tf.string, tf.int64
        )
        self.table = tf.lookup.StaticHashTable(entries, default_value=_MISSING)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def __call__(self, sentences: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """All the ids end to end, and how many each sentence has."""
        preparation = self._preparation()
        if preparation.sentencepiece:
            return self._by_model(sentences, preparation.sentencepiece, preparation.rewrites)
        words = split_words(sentences, preparation)
        if preparation.kind == "pieces":
            pieces = tf_text.WordpieceTokenizer(
                self.table, CONTINUES_WORD, LONGEST_WORD_BYTES, token_out_type=tf.string
            )
            words = pieces.tokenize(words).merge_dims(1, 2)
        ids, rows = tf.cast(self.table.lookup(words.values), tf.int32), words.value_rowids()
        if preparation.unknown is None:
            rows, ids = rows[ids != _MISSING], ids[ids != _MISSING]
        else:
            ids = tf.where(ids == _MISSING, preparation.unknown, ids)
        ragged = tf.RaggedTensor.from_value_rowids(ids, rows, words.nrows(), validate=False)
        if preparation.separator is not None:
            separators = tf.fill([tf.size(sentences), 1], preparation.separator)
            ragged = tf.concat([ragged, separators], axis=1)
        return ragged.values, tf.cast(ragged.row_lengths(), tf.int32)

    def _by_model(
        self, sentences: tf.Tensor, model: str, rewrites: Sequence[Sequence[str]]
    ) -> tuple[tf.Tensor, tf.Tensor]:
        for pattern, replacement in rewrites:
            sentences = tf.strings.regex_replace(sentences, pattern, replacement)
        ids = self.model.tokenize(sentences)
        bare_mark = sentencepieces.processor(model).piece_to_id(sentencepieces.OPENS_WORD)
        ids = tf.ragged.boolean_mask(ids, ids != bare_mark)
        return ids.values, tf.cast(ids.row_lengths(), tf.int32)

    def encode(self, sentences: Sequence[str]) -> tuple[Ids, Ids]:
        encoded = np.array([text.encode(errors="replace") for text in sentences], object)
        ids, sizes = self(tf.constant(encoded, tf.string))
        return ids.numpy(), sizes.numpy()
