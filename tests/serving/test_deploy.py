import yaml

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


def test_the_manifests_flags_suit_the_embedded_server_and_name_real_files():
    compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["storyseam"]
    deployment, _ = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    for flags in (compose["command"], container["args"]):
        local = [flag.replace("=/config/", f"={DEPLOY}/") for flag in flags]
        parameters = command.make_context("serve", local).params
        assert parameters["model_config_file"] == DEPLOY / "models.config"
        assert parameters["batching_parameters_file"] == str(DEPLOY / "batching.config")
