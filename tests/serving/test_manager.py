"""Version policies, labels and config changes, one poll at a time."""

import asyncio
import shutil
import weakref
from types import SimpleNamespace

import pytest
from google.protobuf import text_format

from tests.serving.harness import model_config, predict_request, push, tf

# isort: split
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

from storyseam.serving.protocol.status import Code, StatusError
from storyseam.serving.protocol.versions import versions
from storyseam.serving.server.grpc_api import GrpcApi
from storyseam.serving.server.manager import Manager
from storyseam.serving.server.options import Options
from storyseam.serving.server.service import Service

LATEST = predict_request("m").model_spec


def config(*models):
    return text_format.Parse(f"model_config_list {{ {' '.join(models)} }}", ModelServerConfig())


def loaded(manager):
    return sorted(number for number, version in manager.states(LATEST).items() if version.model)


@pytest.fixture
def base(exports, tmp_path):
    push(exports[1], tmp_path / "m", 1)
    return tmp_path / "m"


@pytest.fixture
def manager(base):
    manager = Manager(Options(enable_model_warmup=False, load_retry_interval_micros=0))
    manager.configure(config(model_config("m", base)))
    return manager


def test_versions_are_the_children_named_by_a_number(tmp_path):
    for name in ("10", "007", "9", "tmp-11", "1.5", "1_2", "²", "9" * 19):
        (tmp_path / name).mkdir()
    assert versions(tmp_path) == versions(f"file://{tmp_path}") == [7, 9, 10]
    assert versions(tmp_path / "none") == versions(f"file://{tmp_path}/none") == []


def test_a_base_path_may_be_a_url(exports):
    tf.io.gfile.makedirs("ram://models/m/3/variables")
    for path in [*exports[1].glob("*.pb"), *exports[1].glob("variables/*")]:
        tf.io.gfile.copy(str(path), f"ram://models/m/3/{path.relative_to(exports[1])}")
    manager = Manager(Options())
    manager.configure(config(model_config("m", "ram://models/m")))
    assert loaded(manager) == [3]


def test_policies(manager, base, exports):
    push(exports[1], base, 2)
    push(exports[1], base, "003")
    for policy, expected in [
        ("latest { num_versions: 2 }", [2, 3]),
        ("all {}", [1, 2, 3]),
        ("specific { versions: 1 }", [1]),
    ]:
        manager.configure(config(model_config("m", base, f"model_version_policy {{ {policy} }}")))
        assert loaded(manager) == expected


def test_an_unloaded_version_is_freed(manager, base, exports):
    session = weakref.ref(manager.find(LATEST)[1]._session)
    push(exports[2], base, 2)
    manager.poll()
    assert loaded(manager) == [2]
    assert session() is None


def test_a_version_that_was_still_being_copied_loads_on_a_retry(manager, base, exports):
    (base / "2").mkdir()
    manager.poll()
    assert loaded(manager) == [1]
    shutil.copytree(exports[2], base / "2", dirs_exist_ok=True)
    manager.poll()
    assert loaded(manager) == [2]


def test_a_missing_base_path_unloads_nothing_and_an_empty_one_everything(manager, base, caplog):
    base.rename(base.with_name("away"))
    manager.poll()
    manager.poll()
    assert loaded(manager) == [1]
    assert caplog.text.count("Cannot list the versions of m") == 1
    base.mkdir()
    manager.poll()
    assert loaded(manager) == []


def test_a_label_needs_a_loaded_version(manager, base):
    def labelled(version):
        return config(model_config("m", base, f'version_labels {{ key: "a" value: {version} }}'))

    with pytest.raises(StatusError, match="--allow_version_labels"):
        Manager(Options()).configure(labelled(1))
    manager.configure(labelled(1))
    with pytest.raises(StatusError) as raised:
        manager.configure(labelled(2))
    assert raised.value.code is Code.FAILED_PRECONDITION
    assert manager.find(predict_request("m", version_label="a").model_spec)[0] == 1


def test_a_bad_config_changes_nothing(manager, base, tmp_path):
    (tmp_path / "broken" / "4").mkdir(parents=True)
    for models, text in [
        ([model_config("n", "relative")], "absolute path"),
        ([model_config("n", base)] * 2, "multiple times"),
        ([f'config {{ name: "n" base_path: "{base}" }}'], "model_platform"),
        ([model_config("n", tmp_path / "none")], "Could not read base path"),
        ([model_config("n", tmp_path / "broken")], "Version 4 in .* cannot be loaded"),
    ]:
        with pytest.raises(StatusError, match=text):
            manager.configure(config(*models))
        assert loaded(manager) == [1]


@pytest.mark.parametrize(("peer", "served"), [("ipv4:127.0.0.1:5", "n"), ("another host", "m")])
def test_a_reload_replaces_the_config_but_only_from_this_host(manager, base, peer, served):
    context = SimpleNamespace(peer=lambda: peer, set_code=id, set_details=id)
    request = SimpleNamespace(config=config(model_config("n", base)))
    asyncio.run(GrpcApi(Service(manager, Options())).HandleReloadConfigRequest(request, context))
    assert list(manager.all_states()) == [served]
