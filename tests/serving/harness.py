"""``storyseam serve`` in a process of its own, and raw calls to it."""

import contextlib
import json
import re
import shutil
import socket
import subprocess
import sys
import time

import urllib3

from storyseam.serving.tensorflow_import import import_tensorflow

tf = import_tensorflow()

import grpc  # noqa: E402
from tensorflow_serving.apis import (  # noqa: E402
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

PATIENCE = 120


class Api:
    """A server's two protocols, with none of storyseam's client in between."""

    def __init__(self, grpc_url, rest_url):
        self.urls = {"grpc": grpc_url, "rest": rest_url}
        options = [("grpc.enable_http_proxy", 0)]
        self.channel = grpc.insecure_channel(grpc_url.removeprefix("grpc://"), options)
        self.predictions = prediction_service_pb2_grpc.PredictionServiceStub(self.channel)
        self.models = model_service_pb2_grpc.ModelServiceStub(self.channel)

    def http(self, path, body=None, **options):
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        method, url = "GET" if body is None else "POST", self.urls["rest"] + path
        return urllib3.request(method, url, body=data, retries=False, timeout=PATIENCE, **options)

    def states(self, name):
        versions = self.http(f"/v1/models/{name}").json().get("model_version_status", [])
        return {int(version["version"]): version["state"] for version in versions}

    def metric(self, series):
        lines = self.http("/monitoring/prometheus/metrics").data.decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return int(values.get(series, 0))

    def in_flight(self):
        return self.metric("storyseam_requests_in_flight")


def predict_request(name, inputs=None, **spec):
    if inputs is None:
        inputs = {"sentences": [["Good evening.", "Now sport."]], "lengths": [2]}
    protos = {key: tf.make_tensor_proto(value) for key, value in inputs.items()}
    return predict_pb2.PredictRequest(model_spec={"name": name, **spec}, inputs=protos)


def refusal(method, request, timeout=PATIENCE):
    try:
        method(request, timeout=timeout)
    except grpc.RpcError as error:
        return error.code().name, error.details()
    return "OK", ""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


def push(export, base, version):
    """As the pipeline does: under another name, then renamed."""
    shutil.copytree(export, base / "incoming").rename(base / str(version))


def serve_command(*flags):
    return [sys.executable, "-c", "from storyseam.cli import main; main()", "serve", *flags]


@contextlib.contextmanager
def serving(log, *flags):
    """Yields the ``Api`` and the process, whose standard error goes to ``log``."""
    command = serve_command("--port=0", f"--rest_api_port={free_port()}", *flags)
    with log.open("w") as stderr, subprocess.Popen(command, stderr=stderr) as process:
        try:
            eventually(lambda: "Ready" in log.read_text() or process.poll() is not None)
            ready = re.search(r"Ready on (\S+) and (\S+)", log.read_text())
            assert ready, log.read_text()
            api = Api(*ready.groups())
            with api.channel:
                yield api, process
        finally:
            process.kill()


def model_config(name, base, extra=""):
    return f'config {{ name: "{name}" base_path: "{base}" model_platform: "tensorflow" {extra} }}'
