"""The pretrained sentence encoder: where it comes from, and its sizes."""

from pathlib import Path

from storyseam.errors import ModelError

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
#: The bundled weights were trained on this commit of it.
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
LAYERS, HEADS, WIDTH, INNER_WIDTH = 6, 12, 384, 1536
#: In its vocabulary: the piece for what it cannot spell, and those around a sentence.
UNKNOWN, OPENER, SEPARATOR = 100, 101, 102
#: A longer sentence is read up to here.
MOST_PIECES = 96
_FILES = ("config.json", "model.safetensors", "vocab.txt")


def fetch_encoder() -> str:
    return fetch_model(REPOSITORY, REVISION, _FILES)


def fetch_model(repository: str, revision: str, names: tuple[str, ...]) -> str:
    """A model's folder in the Hugging Face cache. Once it is there, nothing is sent."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(repository, name, revision=revision) for name in names]
    except Exception as error:  # Those of its HTTP client have no class in common with its own.
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            f"Cannot fetch {repository} from the Hugging Face Hub ({cause}). Connect once, or set "
            "HF_HOME to a folder that has it or can be written. The model fast needs no download."
        ) from None
    return str(Path(paths[0]).parent)
