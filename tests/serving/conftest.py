from types import SimpleNamespace

import pytest

from storyseam.serving.local.saved_model_scorer import SavedModelScorer
from tests.serving import tiny_model
from tests.serving.harness import model_config, push, serving


@pytest.fixture(scope="session")
def exports(tmp_path_factory):
    """Two versions that score differently, by their mark."""
    folder = tmp_path_factory.mktemp("exports")
    for mark in (1, 2):
        tiny_model.export(folder / str(mark), mark)
    return {mark: folder / str(mark) for mark in (1, 2)}


@pytest.fixture(scope="session")
def direct(exports):
    return {mark: SavedModelScorer(folder) for mark, folder in exports.items()}


@pytest.fixture(scope="session")
def server(exports, tmp_path_factory):
    """``stories`` has versions 1 (``stable``) and 2. Tests may change the others' folders."""
    root = tmp_path_factory.mktemp("server")
    for name in ("stories", "swapped", "damaged", "further"):
        push(exports[1], root / name, 1)
    push(exports[2], root / "stories", 2)
    both = 'model_version_policy { all {} } version_labels { key: "stable" value: 1 }'
    models = [
        model_config("stories", root / "stories", both),
        model_config("swapped", root / "swapped"),
        model_config("damaged", root / "damaged"),
        model_config("further", root / "further"),
    ]
    (root / "models.config").write_text(f"model_config_list {{ {' '.join(models)} }}")
    flags = [
        f"--model_config_file={root / 'models.config'}",
        "--allow_version_labels_for_unavailable_models",
        "--file_system_poll_wait_seconds=0.05",
        "--model_config_file_poll_wait_seconds=0.2",
        "--max_num_load_retries=0",
        "--max_request_bytes=1000000",
        "--max_sentences=5000",
        "--max_waiting_requests=16",
    ]
    with serving(root / "log", *flags) as (api, _):
        yield SimpleNamespace(api=api, root=root, log=root / "log")


@pytest.fixture
def api(server):
    return server.api


@pytest.fixture(params=["grpc", "rest"])
def url(request, api):
    return api.urls[request.param]
