"""The stages' earlier name for ``storyseam.storage``."""

from storyseam.storage import (  # noqa: F401
    copy_tree,
    read_arrays,
    read_bytes,
    read_json,
    read_json_lines,
    write_arrays,
    write_bytes,
    write_json,
)
from storyseam.storage import remove as remove_tree  # noqa: F401
