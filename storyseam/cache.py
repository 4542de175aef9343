"""Where rebuilt and downloaded models are kept. Any of it can be deleted."""

import os
from pathlib import Path


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storyseam"
