"""``text.tokenizer.fold`` in a graph, from a table that the graph carries.

tensorflow-text's ``CaseFoldUTF8`` and NFKD read data that TF Serving 2.20.0 is built without.
"""

import sys
from functools import cache

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text

from storyseam.text.tokenizer import Ids, fold

_SPACE = ord(" ")
#: No character from here on has a case or a decomposition.
_THIRD_PLANE = 0x30000
_UNCHANGED = -1


@cache
def _table() -> tuple[Ids, Ids, Ids]:
    """The code points that change, in order; what they become, end to end; and each one's share."""
    folded = {code: fold(chr(code)) for code in range(_THIRD_PLANE)}
    folded = {code: text for code, text in folded.items() if text != chr(code)}
    # The last row is for all the others.
    codes = [*folded, sys.maxunicode + 1]
    values = [*map(ord, "".join(folded.values())), _UNCHANGED]
    sizes = [*map(len, folded.values()), 1]
    return np.array(codes, np.int32), np.array(values, np.int32), np.array(sizes, np.int32)


def fold_in_graph(sentences: tf.Tensor) -> tf.Tensor:
    """[sentences] strings. Control characters and broken UTF-8 become spaces."""
    # tensorflow-text would end a sentence at its first NUL.
    text = tf.strings.unicode_transcode(
        sentences, "UTF-8", "UTF-8", replacement_char=_SPACE, replace_control_characters=True
    )
    text = tf.strings.lower(text)
    beyond_ascii = tf.where(tf.strings.length(text) > tf.strings.length(text, unit="UTF8_CHAR"))
    return tf.tensor_scatter_nd_update(
        text, beyond_ascii, _by_table(tf.gather_nd(text, beyond_ascii))
    )


def _by_table(text: tf.Tensor) -> tf.Tensor:
    changing, values, sizes = map(tf.constant, _table())
    codes = tf.strings.unicode_decode(text, "UTF-8")
    rows = tf.searchsorted(changing, codes.values)
    rows = tf.where(tf.gather(changing, rows) == codes.values, rows, tf.size(changing) - 1)
    table = tf.RaggedTensor.from_row_lengths(values, tf.cast(sizes, tf.int64), validate=False)
    found = tf.gather(table, rows)
    kept = tf.gather(codes.values, found.value_rowids())
    folded = tf.RaggedTensor.from_row_splits(
        tf.where(found.values == _UNCHANGED, kept, found.values),
        tf.gather(found.row_splits, codes.row_splits),
        validate=False,
    )
    text = tf.strings.unicode_encode(folded, "UTF-8", replacement_char=_SPACE)
    # This puts combining marks in order. Its data is part of ICU's code.
    return tf_text.normalize_utf8(text, "NFD")
