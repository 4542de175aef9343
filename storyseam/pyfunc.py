"""What ``mlflow.pyfunc.load_model`` runs for a registered model.

Stored models name this module in their ``MLmodel`` file, so it cannot move.
"""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from storyseam import api
from storyseam.errors import InputError
from storyseam.serving.registry import NUMBER_FILE


class SegmenterModel:
    def __init__(self, folder: Path) -> None:
        # A result names its model's version, which is the name of the export's folder.
        self._links = TemporaryDirectory()
        number = folder / NUMBER_FILE
        export = Path(self._links.name, str(int(number.read_text()) if number.exists() else 0))
        export.symlink_to(folder.absolute())
        self._segmenter = api.load(export)

    def predict(
        self, model_input: pd.DataFrame, params: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """A row for each text of the first column, with the fields of ``--format json``."""
        rows = []
        for index, text in model_input.iloc[:, 0].items():
            try:
                result = self._segmenter.segment(text, **params or {})
            except InputError as error:
                raise InputError(f"Row {index}: {error}") from None
            rows.append(result.to_dict())
        # In a column of strings, pandas would make a missing language NaN, which is not JSON.
        return pd.DataFrame(rows, model_input.index, dtype=object)


def _load_pyfunc(path: str) -> SegmenterModel:
    return SegmenterModel(Path(path))
