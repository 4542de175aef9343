"""Run one segmenter, in whichever environment has it: a JSON request in, a JSON answer out.

The request has its ``name``, the ``texts`` to time, one text to ``warm_up`` on, and a ``setting``.
With no setting, it tries them all. Each answer has the word at which each story begins.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import cache, partial
from itertools import accumulate, product
from pathlib import Path

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

#: Each setting, with a function from a text to its stories' texts.
Settings = Iterator[tuple[str, Callable[[str], list[str]]]]


def remember(embeddings: object, method: str) -> None:
    """While settings are tried and nothing is timed, the same texts need embedding only once."""
    embed = getattr(embeddings, method)
    once = cache(lambda texts: embed(list(texts)))
    object.__setattr__(embeddings, method, lambda texts: once(tuple(texts)))


def ours(model: str, turns: bool, timed: bool) -> Settings:
    import storyseam

    segmenter = storyseam.load(model)

    def split(text: str) -> list[str]:
        result = segmenter.segment(text, turns=turns)
        starts = [result.sentences[story.first_sentence].offsets[0] for story in result.stories]
        return [text[a:b] for a, b in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]

    yield "default", split


def text_tiling(timed: bool) -> Settings:
    from nltk.tokenize import TextTilingTokenizer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    for w, k in product((20, 30, 40), (3, 6, 10)):
        tiler = TextTilingTokenizer(w, k, stopwords=ENGLISH_STOP_WORDS)
        # It cuts only between paragraphs.
        yield f"w={w} k={k}", lambda text, t=tiler: t.tokenize(text.replace("\n", "\n\n"))


def chonkie(static: bool, timed: bool) -> Settings:
    from chonkie import Model2VecEmbeddings, SemanticChunker, SentenceTransformerEmbeddings

    if static:
        from model2vec.distill import distill

        folder = Path(sys.prefix, "minilm-static")
        if not folder.exists():
            distill(MINILM).save_pretrained(folder)
        embeddings = Model2VecEmbeddings(str(folder))
    else:
        embeddings = SentenceTransformerEmbeddings(MINILM)
    if not timed:
        remember(embeddings, "embed_batch")
    for threshold, least in product((0.1, 0.2, 0.4), (1, 8)):
        chunker = SemanticChunker(embeddings, threshold, min_sentences_per_chunk=least)
        yield (
            f"threshold={threshold} min_sentences_per_chunk={least}",
            lambda text, c=chunker: [chunk.text for chunk in c.chunk(text)],
        )


def langchain(timed: bool) -> Settings:
    from langchain_experimental.text_splitter import SemanticChunker
    from langchain_huggingface import HuggingFaceEmbeddings

    embeddings = HuggingFaceEmbeddings(model_name=MINILM)
    if not timed:
        remember(embeddings, "embed_documents")
    for percentile, least in product((90, 95), (None, 1000)):
        chunker = SemanticChunker(
            embeddings, breakpoint_threshold_amount=percentile, min_chunk_size=least
        )
        yield f"percentile={percentile} min_chunk_size={least}", chunker.split_text


RELEASED = "accurate, as first released"
OURS = {
    "fast, stories": partial(ours, "fast", False),
    "fast, stories and turns": partial(ours, "fast", True),
    "accurate, stories": partial(ours, "accurate", False),
    RELEASED: partial(ours, "accurate", False),
}
PEERS = {
    "NLTK TextTiling": text_tiling,
    "chonkie, static vectors": partial(chonkie, True),
    "chonkie, MiniLM": partial(chonkie, False),
    "LangChain, MiniLM": langchain,
}


def answers(name: str, texts: list[str], warm_up: str, setting: str | None) -> Iterator[dict]:
    for label, split in (OURS | PEERS)[name](timed=setting is not None):
        if setting in (None, label):
            if setting:
                split(warm_up)
            began = time.perf_counter()
            stories = [split(text) for text in texts]
            seconds = time.perf_counter() - began
            starts = [list(accumulate(len(s.split()) for s in each[:-1])) for each in stories]
            yield {"setting": label, "seconds": seconds, "starts": starts}


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        answered = list(answers(**json.load(sys.stdin)))
    print(json.dumps(answered))
