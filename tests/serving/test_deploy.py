import re
from urllib.parse import urlsplit

import yaml

from storyseam.cli import main
from storyseam.cli.commands.serve import command
from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from storyseam.serving.server.metrics import METRICS_PATH
from tests.serving.harness import tf
from tests.serving.stock_batcher import assert_batching_changes_nothing
from tests.shared_data import REPOSITORY

# isort: split
import tensorflow_text
from tensorflow.python.framework import op_def_registry

from storyseam.serving.server import config

DEPLOY = REPOSITORY / "serving" / "deploy"


def serve_parameters(arguments):
    """With the group's settings, since a command keeps the help flags of its first use."""
    return command.make_context("serve", arguments, **main.context_settings).params


def test_a_model_of_stock_ops_passes(exports):
    assert ops_outside_stock_server(exports[1]) == []


def test_python_xla_and_newer_text_ops_are_found(tmp_path):
    @tf.function(input_signature=[tf.TensorSpec([2], tf.int32)], autograph=False)
    def unfit(x):
        compiled = tf.function(lambda x: x + 1, jit_compile=True, autograph=False)
        bits = tensorflow_text.utf8_binarize(tf.strings.as_string(compiled(x)))
        return tf.py_function(abs, [bits], tf.float32)

    tf.saved_model.save(tf.Module(), str(tmp_path), unfit)
    expected = ["EagerPyFunc", "TFText>Utf8Binarize", "_XlaMustCompile"]
    assert ops_outside_stock_server(tmp_path) == expected


def test_each_listed_op_exists():
    lines = (DEPLOY / "stock_text_ops.txt").read_text().splitlines()
    assert [op for op in lines if not op.startswith("#") and not op_def_registry.get(op)] == []


def test_the_batchers_padding_changes_no_result(exports):
    assert_batching_changes_nothing(exports[1])


def test_the_configs_parse(tmp_path):
    models = config.models_in(config.read_model_config(DEPLOY / "models.config"))
    assert list(models) == ["stories", "speakers"]
    assert config.read_metrics_path(DEPLOY / "monitoring.config") == METRICS_PATH
    (tmp_path / "off").write_text("prometheus_config { enable: false }")
    assert config.read_metrics_path(tmp_path / "off") is None


COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
DEPLOYMENT, SERVICE = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
POD = {each["name"]: each for each in DEPLOYMENT["spec"]["template"]["spec"]["containers"]}


def test_the_manifests_flags_suit_the_embedded_server_and_name_real_files():
    for flags in (COMPOSE["storyseam"]["command"], POD["serving"]["args"]):
        local = [flag.replace("=/config/", f"={DEPLOY}/") for flag in flags]
        parameters = serve_parameters(local)
        assert parameters["model_config_file"] == DEPLOY / "models.config"
        assert parameters["batching_parameters_file"] == str(DEPLOY / "batching.config")


def test_the_manifests_put_the_endpoint_in_front_of_a_server_that_runs_every_export():
    assert COMPOSE["storyseam"]["image"] == POD["serving"]["image"] == "tensorflow/serving:2.19.1"
    for host, flags, backend_flags in [
        ("storyseam", COMPOSE["segment"]["command"], COMPOSE["storyseam"]["command"]),
        ("127.0.0.1", POD["segment"]["args"], POD["serving"]["args"]),
    ]:
        front = serve_parameters(list(flags))
        backend = urlsplit(front["backend"])
        assert (backend.scheme, backend.hostname) == ("grpc", host)
        assert f"--port={backend.port}" in backend_flags
        assert COMPOSE["segment"]["ports"] == ["127.0.0.1:{0}:{0}".format(front["rest_api_port"])]
        assert POD["segment"]["ports"][0]["containerPort"] == front["rest_api_port"]
    opened = {port["name"] for container in POD.values() for port in container["ports"]}
    assert {port["targetPort"] for port in SERVICE["spec"]["ports"]} == opened


def test_the_image_gets_every_folder_that_the_package_links_to():
    build = COMPOSE["segment"]["build"]
    recipe = (DEPLOY / build["context"] / build["dockerfile"]).read_text()
    links = {path.name for path in (REPOSITORY / "storyseam").iterdir() if path.is_symlink()}
    assert set(re.findall(r"^COPY (\w+) \1$", recipe, re.M)) == {"storyseam", *links}
