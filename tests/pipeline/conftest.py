import shutil

import pytest

from tests.pipeline import runs


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """One run of the paper's story model, at toy size. Tests only read its root."""
    return runs.run(tmp_path_factory.mktemp("paper"))


@pytest.fixture
def root(report, tmp_path):
    """A root to change, with that run's artifacts and its served version."""
    ignored = shutil.ignore_patterns("mlflow.db", "mlartifacts")
    return shutil.copytree(report["config"]["root"], tmp_path / "root", ignore=ignored)
