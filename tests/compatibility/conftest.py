import pytest

import storyseam
from tests.compatibility.release import serving, unpack

_MODEL = """config {{
  name: "{task}" base_path: "{stored}/root/serving/{task}" model_platform: "tensorflow"
  version_labels {{ key: "stable" value: 1 }}
}}"""


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """Tests only read this copy."""
    return unpack(tmp_path_factory.mktemp("stored"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A copy to change, as the working folder."""
    monkeypatch.chdir(unpack(tmp_path))
    return tmp_path


@pytest.fixture(scope="session")
def toy(stored):
    return storyseam.load(model=stored / "root/serving")


@pytest.fixture(scope="session")
def server(stored, tmp_path_factory):
    """The stored exports, served with every flag that goes with a config file."""
    folder = tmp_path_factory.mktemp("server")
    models = " ".join(_MODEL.format(task=task, stored=stored) for task in ("stories", "speakers"))
    (folder / "models").write_text(f"model_config_list {{ {models} }}")
    (folder / "monitoring").write_text('prometheus_config { enable: true path: "/figures" }')
    (folder / "batching").write_text("max_batch_size { value: 8 }")
    flags = """
        --host=127.0.0.1 --model_config_file=models
        --model_config_file_poll_wait_seconds=60 --file_system_poll_wait_seconds=60
        --allow_version_labels_for_unavailable_models --enable_model_warmup=true
        --max_num_load_retries=0 --load_retry_interval_micros=1000 --rest_api_timeout_in_ms=120000
        --monitoring_config_file=monitoring --max_request_bytes=1000000 --max_sentences=5000
        --max_waiting_requests=8 --enable_batching --batching_parameters_file=batching
    """
    with serving(folder, *flags.split()) as server:
        yield server
