import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _own_caches_and_tracking(tmp_path_factory):
    """Tests never write to the user's MLflow or model cache. Hub downloads are shared."""
    cache = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", f"{cache}/huggingface"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture, as a folder's do, go to one process."""
    for item in items:
        group = item.path.parent.name
        if group == "pipeline" and "report" not in item.fixturenames:
            group = item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
