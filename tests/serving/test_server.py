"""Faults and limits, caused on a running server."""

import gzip
import http.client
import json
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from storyseam.serving.client.connect import connect_scorer
from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.signature import request_for
from storyseam.serving.server.workers import WORKERS
from tests.serving import tiny_model
from tests.serving.harness import eventually, predict_request, push, refusal, serving, tf
from tests.serving.tiny_model import SENTENCES

PREDICT = "/v1/models/stories:predict"


def waiting_request(path):
    return predict_request("stories", {"path": [str(path)]}, signature_name="wait_for")


def test_sixteen_clients_see_no_failure_through_a_swap_and_a_rollback(server, exports, direct):
    api, base, done = server.api, server.root / "swapped", threading.Event()
    expected = {mark: scorer.score(SENTENCES).values for mark, scorer in direct.items()}
    seen = [set() for _ in range(16)]

    def ask(client):
        """Raw calls, since storyseam's client would hide a failure by retrying."""
        inputs = {"sentences": [SENTENCES], "lengths": [len(SENTENCES)]}
        while not done.wait(0.1):
            if client % 2:
                outputs = api.http("/v1/models/swapped:predict", {"inputs": inputs}).json()[
                    "outputs"
                ]
            else:
                reply = api.predictions.Predict(predict_request("swapped", inputs))
                outputs = {name: tf.make_ndarray(proto) for name, proto in reply.outputs.items()}
            mark = json.loads(outputs["settings"][0])["decoder"]["mark"]
            np.testing.assert_allclose(outputs["scores"][0], expected[mark], atol=1e-6)
            seen[client].add(mark)

    def wait_until_all_see(mark):
        for marks in seen:
            marks.clear()
        eventually(lambda: all(mark in marks for marks in seen) or any(c.done() for c in clients))

    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(ask, client) for client in range(16)]
        try:
            wait_until_all_see(1)
            push(exports[2], base, 2)
            wait_until_all_see(2)
            eventually(lambda: api.states("swapped") == {1: "END", 2: "AVAILABLE"})
            (base / "2").rename(base / "withdrawn")
            wait_until_all_see(1)
            eventually(lambda: api.states("swapped") == {1: "AVAILABLE", 2: "END"})
        finally:
            done.set()
    for client in clients:
        client.result()


def cut(path):
    path.write_bytes(path.read_bytes()[:-20])


DAMAGE = {
    2: lambda folder: cut(folder / "saved_model.pb"),
    3: lambda folder: cut(folder / "variables/variables.data-00000-of-00001"),
    4: lambda folder: cut(folder / "assets.extra/tf_serving_warmup_requests"),
    5: lambda folder: tiny_model.write_warmup(folder, "no_such_signature"),
    6: lambda folder: tiny_model.write_warmup(folder, "serving_default", records=1001),
    7: lambda folder: (folder / "saved_model.pb").unlink(),
}


@pytest.mark.parametrize("version", DAMAGE)
def test_a_corrupt_version_leaves_the_old_one_serving(server, exports, tmp_path, version):
    api = server.api
    DAMAGE[version](shutil.copytree(exports[2], tmp_path / "export"))
    push(tmp_path / "export", server.root / "damaged", version)
    eventually(lambda: api.states("damaged").get(version) == "END")

    (status,) = api.http(f"/v1/models/damaged/versions/{version}").json()["model_version_status"]
    assert status["status"]["error_code"] != "OK"
    assert status["status"]["error_message"]
    assert connect_scorer(api.urls["rest"], "damaged").score(SENTENCES).model == "tiny/1"
    eventually(lambda: f"Cannot load damaged/{version}" in server.log.read_text())
    shutil.rmtree(server.root / "damaged" / str(version))


@pytest.mark.parametrize(
    ("choice", "version"), [({}, 2), ({"version": 1}, 1), ({"label": "stable"}, 1)]
)
@pytest.mark.parametrize("evidence", [None, np.arange(8).reshape(4, 2) / 7])
def test_each_transport_gives_the_chosen_versions_own_scores(
    url, direct, choice, version, evidence
):
    served = connect_scorer(url, "stories", **choice).score(SENTENCES, evidence)
    assert (served.version, served.settings) == (version, tiny_model.settings(version))
    np.testing.assert_array_equal(served.values, direct[version].score(SENTENCES, evidence).values)


def test_a_transcript_past_the_limits_is_scored_in_windows(url, exports):
    sentences = [f"Word{n % 97} and word{n % 89}. " * 9 for n in range(6000)]
    evidence = np.random.default_rng(0).random((6000, 2))
    whole = SavedModel(str(exports[2])).run(*request_for(sentences, evidence))["scores"][0]
    served = connect_scorer(url, "stories").score(sentences, evidence)
    np.testing.assert_allclose(served.values, whole, atol=1e-4)


def test_too_many_bytes_are_refused(api):
    inputs = {"sentences": [["a" * 1_000_001]], "lengths": [1]}
    code, _ = refusal(api.predictions.Predict, predict_request("stories", inputs))
    assert code == "RESOURCE_EXHAUSTED"
    body = json.dumps({"inputs": inputs}).encode()
    plain = api.http(PREDICT, body)
    zipped = api.http(PREDICT, gzip.compress(body), headers={"Content-Encoding": "gzip"})
    for reply in (plain, zipped):
        assert reply.status == 413
        assert "--max_request_bytes" in reply.json()["error"]


@pytest.mark.parametrize(("count", "code"), [(5000, "OK"), (5001, "INVALID_ARGUMENT")])
def test_too_many_sentences_are_refused(api, count, code):
    inputs = {"sentences": [["a"] * count], "lengths": [count]}
    assert refusal(api.predictions.Predict, predict_request("stories", inputs))[0] == code
    assert api.http(PREDICT, {"inputs": inputs}).status == (200 if code == "OK" else 400)


@pytest.mark.parametrize("shape", [[10**9, 10**9], [10**12, 0], [1, 5000], [1, 1, 10**12], [1, -1]])
def test_a_small_message_cannot_stand_for_a_huge_tensor(api, shape):
    request = predict_request("stories", {"sentences": [["a" * 1000]], "lengths": [1]})
    del request.inputs["sentences"].tensor_shape.dim[:]
    for size in shape:
        request.inputs["sentences"].tensor_shape.dim.add(size=size)
    assert refusal(api.predictions.Predict, request)[0] == "INVALID_ARGUMENT"


@pytest.mark.parametrize(
    "body",
    [
        b"\xff\xfe\xff",
        b"[" * 100_000,
        {"inputs": {"sentences": [[None]], "lengths": [1]}},
        {"inputs": {"sentences": [[{"b64": "?"}]], "lengths": [1]}},
        {"inputs": {"sentences": [["a", ["b"]]], "lengths": [2]}},
        {"inputs": {"sentences": ["a"], "lengths": [1]}},
        {"inputs": {"sentences": [["a"]], "lengths": [2**40]}},
        {"inputs": {"sentences": [["a"], ["b"]], "lengths": [1, 1, 1]}},
        {"instances": ["a"]},
        {"inputs": {}, "signature_name": 3},
        {"inputs": {}, "signature_name": "\ud800"},
    ],
    ids=lambda body: str(body)[:60],
)
def test_a_bad_body_is_the_callers_mistake(api, body):
    reply = api.http(PREDICT, body)
    assert reply.status == 400
    assert "Traceback" not in reply.json()["error"]


def test_a_single_tensor_needs_no_name_and_nan_is_a_bare_word(api):
    reply = api.http(PREDICT, b'{"signature_name": "double", "instances": [1, NaN, -Infinity]}')
    assert reply.data == b'{"predictions": [2.0, NaN, -Infinity]}'
    assert api.http(PREDICT, {"signature_name": "double", "inputs": [1]}).json() == {"outputs": [2]}


def test_a_full_queue_refuses_at_once_and_recovers(api, tmp_path):
    places = WORKERS + 16
    held = [api.predictions.Predict.future(waiting_request(tmp_path / "go")) for _ in range(places)]
    try:
        eventually(lambda: api.in_flight() == places)
        assert refusal(api.predictions.Predict, predict_request("stories"))[0] == "UNAVAILABLE"
        assert api.http(PREDICT, {"inputs": {}}).status == 503
    finally:
        (tmp_path / "go").touch()
    assert [call.result().outputs["found"].int_val for call in held] == [[1]] * places
    assert refusal(api.predictions.Predict, predict_request("stories"))[0] == "OK"


def test_the_callers_deadline_ends_the_run(api, tmp_path):
    code, _ = refusal(api.predictions.Predict, waiting_request(tmp_path / "never"), timeout=0.3)
    assert code == "DEADLINE_EXCEEDED"
    eventually(lambda: api.in_flight() == 0)


def test_unknown_names_add_no_metric_series(api):
    api.http("/v1/models/made-up:predict", {})
    assert b"made-up" not in api.http("/monitoring/prometheus/metrics").data
    assert api.metric(':tensorflow:serving:request_count{model_name="",status="NOT_FOUND"}') > 0


def test_sigterm_lets_running_requests_finish(exports, tmp_path):
    for task in ("stories", "speakers"):
        push(exports[1], tmp_path / task, 1)
    body = json.dumps({"signature_name": "wait_for", "inputs": [str(tmp_path / "go")]}).encode()

    with serving(tmp_path / "log", "--model", str(tmp_path)) as (api, process):
        address = ("127.0.0.1", int(api.urls["rest"].rsplit(":", 1)[1]))
        uploading = http.client.HTTPConnection(*address)
        uploading.request("POST", PREDICT, body[:9], {"Content-Length": str(len(body))})
        running = http.client.HTTPConnection(*address)
        running.request("POST", PREDICT, body)
        call = api.predictions.Predict.future(waiting_request(tmp_path / "go"))
        eventually(lambda: api.in_flight() == 2)

        def is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(address) != 0

        process.send_signal(signal.SIGTERM)
        eventually(is_closed)
        uploading.send(body[9:])
        (tmp_path / "go").touch()
        assert call.result().outputs["found"].int_val == [1]
        for connection in (running, uploading):
            assert json.load(connection.getresponse()) == {"outputs": [1]}
        assert process.wait() == 0
    # No framework noise from start to end, and loopback by default.
    assert api.urls["grpc"].startswith("grpc://127.0.0.1:")
    assert (tmp_path / "log").read_text() == "Ready on {grpc} and {rest}\n".format(**api.urls)
