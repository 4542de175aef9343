"""What TF Serving's protocols promise, for any export served as ``stories``.

With STORYSEAM_TF_SERVING="grpc://HOST:8500 http://HOST:8501" these run against that server.
"""

import base64
import json
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from storyseam.errors import ServerError
from storyseam.serving.client.connect import UnknownModelError, connect_scorer
from tests.serving.harness import Api, predict_request, refusal, tf

# isort: split
from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2, predict_pb2

MODEL = "/v1/models/stories"
ROW = {"sentences": ["Good evening.", "Now sport."], "lengths": 2}
COLUMNS = {name: [value] for name, value in ROW.items()}


@pytest.fixture
def api(request):
    if urls := os.environ.get("STORYSEAM_TF_SERVING"):
        return Api(*urls.split())
    return request.getfixturevalue("server").api


def newest(api):
    return max(number for number, state in api.states("stories").items() if state == "AVAILABLE")


def metadata_request(*fields):
    return get_model_metadata_pb2.GetModelMetadataRequest(
        model_spec={"name": "stories"}, metadata_field=fields
    )


def test_grpc_replies_in_typed_fields_and_names_what_it_used(api):
    reply = api.predictions.Predict(predict_request("stories"))
    spec, scores = reply.model_spec, reply.outputs["scores"]
    assert (spec.name, spec.signature_name) == ("stories", "serving_default")
    assert spec.version.value == newest(api)
    assert len(scores.float_val) == tf.make_ndarray(scores).size > 0
    assert json.loads(reply.outputs["settings"].string_val[0])["task"] == "stories"


def test_grpc_reads_tensor_content_and_filters_outputs(api):
    request = predict_request("stories", {"sentences": [["a"], ["b"]], "lengths": [1, 1]})
    assert request.inputs["lengths"].tensor_content
    request.output_filter.append("scores")
    assert list(api.predictions.Predict(request).outputs) == ["scores"]


def test_rows_columns_base64_and_grpc_agree(api):
    expected = tf.make_ndarray(
        api.predictions.Predict(predict_request("stories")).outputs["scores"]
    )
    encoded = [{"b64": base64.b64encode(text.encode()).decode()} for text in ROW["sentences"]]
    rows = api.http(f"{MODEL}:predict", {"instances": [ROW, ROW | {"sentences": encoded}]})
    columns = api.http(f"{MODEL}:predict", {"inputs": COLUMNS | {"ignored": 1}})
    first, second = rows.json()["predictions"]
    for scores in ([first["scores"]], [second["scores"]], columns.json()["outputs"]["scores"]):
        np.testing.assert_allclose(scores, expected, atol=1e-5)
    assert first["settings"] == columns.json()["outputs"]["settings"][0]


def test_status(api):
    version = newest(api)
    assert api.http(f"{MODEL}/versions/{version}").json() == {
        "model_version_status": [
            {
                "version": str(version),
                "state": "AVAILABLE",
                "status": {"error_code": "OK", "error_message": ""},
            }
        ]
    }
    assert api.http(f"{MODEL}/labels/none").json() == api.http(MODEL).json()
    request = get_model_status_pb2.GetModelStatusRequest(model_spec={"name": "stories"})
    statuses = api.models.GetModelStatus(request).model_version_status
    assert (version, 30) in [(status.version, status.state) for status in statuses]


def test_metadata(api):
    reply = api.http(f"{MODEL}/metadata").json()
    version = str(newest(api))
    assert reply["model_spec"] == {"name": "stories", "signature_name": "", "version": version}
    signature = reply["metadata"]["signature_def"]["signature_def"]["serving_default"]
    sentences = signature["inputs"]["sentences"]
    assert sentences["dtype"] == "DT_STRING"
    assert [dimension["size"] for dimension in sentences["tensor_shape"]["dim"]] == ["-1", "-1"]

    signatures = get_model_metadata_pb2.SignatureDefMap()
    packed = api.predictions.GetModelMetadata(metadata_request("signature_def")).metadata
    assert packed["signature_def"].Unpack(signatures)
    assert "evidence" in signatures.signature_def["with_evidence"].inputs


def with_filter(*names):
    request = predict_request("stories")
    request.output_filter.extend(names)
    return request


BAD, MISSING = "INVALID_ARGUMENT", "NOT_FOUND"


@pytest.mark.parametrize(
    ("message", "code", "text"),
    [
        (predict_request("m"), MISSING, "Servable not found for request: Latest(m)"),
        (predict_request("stories", version={"value": 0}), MISSING, "Specific(stories, 0)"),
        (predict_request("stories", version_label="x"), BAD, "servable version label: x"),
        (predict_request("m", version_label="x"), BAD, "servable version label: x"),
        (predict_pb2.PredictRequest(), BAD, "Missing ModelSpec"),
        (predict_request(""), BAD, "ModelSpec has no name specified."),
        (predict_request("stories", signature_name="s"), "FAILED_PRECONDITION", '"s" not found'),
        (predict_request("stories", {"lengths": [1]}), BAD, "does not match signature: 1!=2"),
        (predict_request("stories", {"lengths": [1], "a": [1]}), BAD, "alias"),
        (predict_request("stories", {"sentences": [["a"]], "lengths": [True]}), BAD, "but bool"),
        (with_filter("y"), BAD, "output tensor alias not found in signature: y"),
        (with_filter("scores", "scores"), BAD, "duplicate output tensor alias: scores"),
        (predict_request("m" * 20_000), MISSING, "...TRUNCATED"),
    ],
)
def test_grpc_predict_errors(api, message, code, text):
    answer = refusal(api.predictions.Predict, message)
    assert answer[0] == code
    assert text in answer[1]


def test_grpc_metadata_errors(api):
    method = api.predictions.GetModelMetadata
    assert refusal(method, metadata_request("f")) == (BAD, "Metadata field f is not supported")
    assert refusal(method, metadata_request())[0] == BAD


@pytest.mark.parametrize(
    ("path", "body", "status", "text"),
    [
        ("/v1/models/m", None, 404, "Could not find any versions of model m"),
        ("/v1/models/a%20b", None, 404, "any versions of model a b"),
        (f"{MODEL}/versions/0", None, 404, "Could not find version 0 of model stories"),
        ("/v1/models/m:predict", {"inputs": COLUMNS}, 404, "Latest(m)"),
        (f"{MODEL}/labels/x:predict", {"inputs": COLUMNS}, 400, "version label: x"),
        ("/v1/models", None, 400, "Missing model name in request."),
        ("/v1/other", None, 400, "Malformed request: GET /v1/other"),
        (f"{MODEL}:predict", None, 400, "Malformed request"),
        (f"{MODEL}:predict", {"inputs": COLUMNS, "signature_name": "s"}, 400, 'name: "s" not'),
        (f"{MODEL}:predict", b"{", 400, "JSON Parse error"),
        (f"{MODEL}:predict", {}, 400, "'instances'"),
        (f"{MODEL}:predict", {"inputs": COLUMNS, "instances": [ROW]}, 400, "'instances'"),
        (f"{MODEL}:predict", {"instances": []}, 400, "'instances'"),
        (f"{MODEL}:predict", {"inputs": {"lengths": [2]}}, 400, "sentences"),
        (f"{MODEL}:predict", {"instances": [ROW | {"lengths": 2.0}]}, 400, "int32"),
        (f"{MODEL}:predict", {"instances": [ROW, ROW | {"sentences": ["a"]}]}, 400, "size"),
    ],
)
def test_rest_errors(api, path, body, status, text):
    reply = api.http(path, body)
    assert reply.status == status
    assert text in reply.json()["error"]


def test_prometheus_counts_requests(api):
    series = ':tensorflow:serving:request_count{model_name="stories",status="OK"}'
    before = api.metric(series)
    api.predictions.Predict(predict_request("stories"))
    assert api.metric(series) == before + 1


def test_transcripts_sent_together_score_as_they_do_alone(url):
    scorer = connect_scorer(url, "stories")
    transcripts = [[f"Floods close road {n}." for n in range(size)] for size in range(1, 17)]
    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(scorer.score, transcripts))
    for transcript, scores in zip(transcripts, together, strict=True):
        np.testing.assert_allclose(scores.values, scorer.score(transcript).values, atol=1e-5)


@pytest.mark.parametrize("choice", [{}, {"version": 1}, {"label": "stable"}])
def test_an_unknown_model_has_its_own_error(url, choice):
    with pytest.raises(UnknownModelError, match="no model named 'no/such'"):
        connect_scorer(url, "no/such", **choice).score(["a"])


@pytest.mark.parametrize("choice", [{"version": 0}, {"label": "none"}])
def test_an_unknown_version_or_label_is_not_an_unknown_model(url, choice):
    with pytest.raises(ServerError, match=r"Specific\(stories, 0\)|label: none") as raised:
        connect_scorer(url, "stories", **choice).score(["a"])
    assert not isinstance(raised.value, UnknownModelError)
