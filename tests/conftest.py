import os

import pytest

#: The groups of tests that take longest, in order. If one began last, a core would stand idle.
_LONGEST = ("pipeline", "tests", "compatibility", "serving")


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
        item.add_marker(pytest.mark.xdist_group(_group(item)))
    places = {group: place for place, group in enumerate(_LONGEST)}
    items.sort(key=lambda item: places.get(_group(item), len(places)))


def _group(item):
    folder = item.path.parent.name
    return item.path.stem if folder == "pipeline" and "report" not in item.fixturenames else folder
