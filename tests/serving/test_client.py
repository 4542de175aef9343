"""The client against mock gateways and dead ports."""

import contextlib
import json
import socket
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import trustme

from storyseam.errors import InputError, ModelError, ServerError
from storyseam.serving.client import grpc_messages, remote_scorer
from storyseam.serving.client.connect import UnknownModelError, connect_scorer
from storyseam.serving.protocol.signature import request_for
from tests.serving.harness import grpc, predict_pb2, tf
from tests.serving.tiny_model import settings

AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(remote_scorer, "BACKOFF", (0.001,) * len(remote_scorer.BACKOFF))


def outputs(rows=1, classes=2, mark=1):
    return {
        "scores": np.full((1, rows, classes), mark / 4),
        "settings": [json.dumps(settings(mark))],
    }


@contextlib.contextmanager
def web_server(respond, tls=False):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with contextlib.suppress(ConnectionError):
                respond(self)

        do_POST = do_GET

        def reply(self, status, body, **headers):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            if not isinstance(body, bytes):
                body = json.dumps(body, default=np.ndarray.tolist).encode()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            CERTIFICATE.configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def rest_gateway(answer, tls=False):
    """``answer(headers)`` gives the outputs, or the name of a code."""

    def respond(request):
        if request.command == "GET":
            return request.reply(200, {"model_spec": {"version": "1"}})
        if isinstance(result := answer(request.headers), dict):
            return request.reply(200, {"outputs": result})
        status = {"UNAVAILABLE": 503, "UNAUTHENTICATED": 401, "INTERNAL": 500}[result]
        return request.reply(status, {"error": "no\x1b[2J"})

    with web_server(respond, tls) as url:
        yield url


@contextlib.contextmanager
def grpc_gateway(answer, tls=False):
    def predict(request, context):
        if not isinstance(result := answer(dict(context.invocation_metadata())), dict):
            context.abort(grpc.StatusCode[result], "no\x1b[2J")
        protos = {name: tf.make_tensor_proto(value) for name, value in result.items()}
        reply = predict_pb2.PredictResponse(outputs=protos, model_spec={"version": {"value": 1}})
        return reply.SerializeToString()

    methods = {"Predict": grpc.unary_unary_rpc_method_handler(predict)}
    service = grpc.method_handlers_generic_handler("tensorflow.serving.PredictionService", methods)
    server = grpc.server(ThreadPoolExecutor(1), [service])
    if tls:
        pair = CERTIFICATE.private_key_pem.bytes(), CERTIFICATE.cert_chain_pems[0].bytes()
        port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([pair]))
    else:
        port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"{'grpcs' if tls else 'grpc'}://127.0.0.1:{port}"
    finally:
        server.stop(0)


@pytest.fixture(params=[grpc_gateway, rest_gateway])
def gateway(request):
    return request.param


@pytest.mark.parametrize("scheme", ["grpc", "http"])
def test_a_dead_or_silent_server_gives_a_clear_error(scheme):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(ServerError, match=f"{url}.*Connection refused.*server is running"):
            connect_scorer(url, "stories").score(["a"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(ServerError, match=r"no answer within 0\.2 s"):
            connect_scorer(url, "stories", timeout=0.2).score(["a"])


def test_a_reply_that_trickles_ends_at_the_deadline():
    done = threading.Event()

    def trickle(request):
        request.reply(200, b"")
        while not done.wait(0.01):
            request.wfile.write(b" ")

    with web_server(trickle) as url:
        with pytest.raises(ServerError, match="no answer within"):
            connect_scorer(url, "stories", timeout=0.2).score(["a"])
        done.set()


def test_connecting_sends_nothing():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for scheme in ("grpc", "http"):
            connect_scorer(f"{scheme}://127.0.0.1:{listener.getsockname()[1]}", "stories").close()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_only_an_unavailable_server_is_tried_again(gateway):
    answers = ["UNAVAILABLE", "UNAVAILABLE", outputs(), "INTERNAL", outputs()]
    with gateway(lambda _: answers.pop(0)) as url:
        scorer = connect_scorer(url, "stories")
        assert scorer.score(["a"]).model == "tiny/1"
        with pytest.raises(ServerError) as raised:
            scorer.score(["a"])
    assert len(answers) == 1
    assert str(raised.value).isprintable()


def test_tls_and_a_token(gateway, tmp_path):
    def guard(headers):
        return outputs() if headers.get("authorization") == "Bearer s3" else "UNAUTHENTICATED"

    trusted, other = tmp_path / "ca.pem", tmp_path / "other.pem"
    AUTHORITY.cert_pem.write_to_path(trusted)
    trustme.CA().cert_pem.write_to_path(other)
    token = {"Authorization": "Bearer s3\n"}
    with gateway(guard, tls=True) as url:
        scores = connect_scorer(url, "stories", headers=token, ca_file=trusted).score(["a"])
        assert scores.values.tolist() == [[0.25, 0.25]]
        with pytest.raises(ServerError, match="Check the token"):
            connect_scorer(url, "stories", ca_file=trusted).score(["a"])
        for ca_file in (None, other):
            with pytest.raises(ServerError, match="CERTIFICATE_VERIFY_FAILED"):
                connect_scorer(url, "stories", headers=token, ca_file=ca_file).score(["a"])


def test_the_batchers_padding_is_cut_from_a_reply(gateway):
    with gateway(lambda _: outputs(rows=9)) as url:
        assert connect_scorer(url, "stories").score(["a", "b"]).values.shape == (2, 2)


def test_a_grpc_reply_may_pass_four_mebibytes():
    with grpc_gateway(lambda _: outputs(classes=600_000)) as url:
        assert connect_scorer(url, "stories").score(["a"]).values.shape == (1, 600_000)


@pytest.mark.parametrize("reply", [{"y": [1.0]}, outputs(rows=1), outputs(2, mark=float("nan"))])
def test_a_foreign_or_broken_model_is_named(gateway, reply):
    with gateway(lambda _: reply) as url, pytest.raises(ModelError, match="model 'stories'"):
        connect_scorer(url, "stories").score(["a", "b"])


def test_rest_follows_a_swap_between_its_two_calls():
    current = ["1", "2"]

    def respond(request):
        if request.path == "/gateway/v1/models/stories/metadata":
            request.reply(200, {"model_spec": {"version": current.pop(0)}})
        elif request.path == "/gateway/v1/models/stories/versions/2:predict":
            request.reply(200, {"outputs": outputs(mark=2)})
        else:
            request.reply(404, {"error": "Servable not found"})

    with web_server(respond) as url:
        scores = connect_scorer(f"{url}/gateway/", "stories").score(["a"])
    assert (scores.version, scores.settings) == (2, settings(2))


@pytest.mark.parametrize("status", [200, 307, 404])
def test_another_web_server_is_neither_followed_nor_taken_for_a_missing_model(status):
    paths = []

    def respond(request):
        paths.append(request.path)
        request.reply(status, b"<html>", Location="/elsewhere")

    with web_server(respond) as url, pytest.raises(ServerError, match=f"HTTP {status}") as raised:
        connect_scorer(url, "stories").score(["a"])
    assert not isinstance(raised.value, UnknownModelError)
    assert paths == ["/v1/models/stories/metadata"]


def test_neither_protocol_needs_tensorflow(api):
    program = (
        "import sys; sys.modules.update(tensorflow=None, tensorflow_serving=None, orjson=None)\n"
        "from storyseam.serving.client.connect import connect_scorer\n"
        "for url in sys.argv[1:]: print(connect_scorer(url, 'stories').score(['a']).model)"
    )
    command = [sys.executable, "-c", program, *api.urls.values()]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("tiny/2\n" * 2, "")


def test_the_clients_messages_are_tf_servings():
    arrays = request_for(["Zoë", "", "x" * 300], np.arange(6).reshape(3, 2))[1]
    spec = {"name": "m", "version": {"value": 0}, "signature_name": "s"}
    inputs = [grpc_messages.named_tensor(*pair) for pair in arrays.items()]
    sent = grpc_messages.PredictRequest(model_spec=spec, inputs=inputs).SerializeToString()
    request = predict_pb2.PredictRequest.FromString(sent)
    assert request.model_spec == predict_pb2.PredictRequest(model_spec=spec).model_spec
    np.testing.assert_equal({k: tf.make_ndarray(v) for k, v in request.inputs.items()}, arrays)

    # As with --enable_serialization_as_tensor_content.
    packed = {
        name: type(request.inputs[name]).FromString(tf.io.serialize_tensor(array).numpy())
        for name, array in arrays.items()
    }
    packed["sentences"].ClearField("string_val")
    packed["sentences"].tensor_content = b"\x04\x00\xac\x02" + b"".join(arrays["sentences"][0])
    for outputs in (request.inputs, packed):
        reply = predict_pb2.PredictResponse(outputs=outputs).SerializeToString()
        found = grpc_messages.arrays_of(grpc_messages.PredictResponse.FromString(reply))
        np.testing.assert_equal(found, arrays)


@pytest.mark.parametrize(
    ("url", "options", "text"),
    [
        ("127.0.0.1:8500", {}, "grpc://HOST:8500"),
        ("ftp://127.0.0.1:1", {}, "not a server's URL"),
        ("http://127.0.0.1:port", {}, "not a server's URL"),
        ("http://me:s3cret@127.0.0.1", {}, "Send a header"),
        ("http://127.0.0.1/v1/models/stories", {}, "without /v1/models"),
        ("http://127.0.0.1", {"version": 1, "label": "stable"}, "not both"),
        ("http://127.0.0.1", {"version": 2**63}, "not a model version"),
        ("http://127.0.0.1", {"timeout": float("nan")}, "above 0"),
        ("http://127.0.0.1", {"headers": {"a": "s3cret\r\nb: c"}}, "one line"),
        ("http://127.0.0.1", {"headers": {"a: s3cret": ""}}, "header's name"),
        ("http://127.0.0.1", {"ca_file": __file__}, "https://"),
        ("https://127.0.0.1", {"ca_file": __file__}, "PEM"),
        ("https://127.0.0.1", {"ca_file": "missing.pem"}, "cannot read"),
    ],
)
def test_a_mistake_is_refused_without_showing_a_secret(url, options, text):
    with pytest.raises(InputError, match=text) as raised:
        connect_scorer(url, "stories", **options)
    assert "s3cret" not in str(raised.value)
