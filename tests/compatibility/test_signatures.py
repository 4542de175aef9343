"""Both served signatures, called and read as the release's client does it."""

import json

import numpy as np
import pytest
import urllib3

from tests.compatibility.release import serving

SENTENCES = ["Good evening.", "The river road is closed tonight.", "Now to sport."]
#: What the release's decoders read.
DECODERS = {
    "gaps": {"threshold", "durations", "calibration"},
    "topics": {"priors", "stay", "scale", "adaptation"},
    "threshold": {"threshold"},
}


def assert_the_release_can_decode(server, task, signature):
    inputs = {"sentences": [SENTENCES], "lengths": [3]}
    if signature == "with_evidence":
        inputs["evidence"] = [[[-1, 0], [0.5, 0], [2, 1]]]
    request = {"signature_name": signature, "inputs": inputs}
    url = f"{server.rest}/v1/models/{task}:predict"
    reply = urllib3.request("POST", url, json=request, timeout=120)
    assert reply.status == 200, reply.data
    outputs = reply.json()["outputs"]
    (scores,), settings = np.array(outputs["scores"]), json.loads(outputs["settings"][0])
    decoder = settings["decoder"]
    assert (settings["format_version"], settings["task"]) == (1, task)
    assert settings["name"]
    assert decoder.keys() >= DECODERS[decoder["kind"]]
    assert scores.shape == (3, len(decoder["priors"]) if decoder["kind"] == "topics" else 2)
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-3)
    if decoder["kind"] == "gaps":
        assert decoder["durations"].keys() == {"edges", "scores"}
        assert len(decoder["calibration"]) == 3


@pytest.fixture(scope="module")
def todays_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("today"), "--model=fast") as server:
        yield server


@pytest.mark.parametrize("signature", ["serving_default", "with_evidence"])
@pytest.mark.parametrize("task", ["stories", "speakers"])
@pytest.mark.parametrize("which", ["server", "todays_server"])
def test_stored_and_new_exports_suit_the_releases_client(request, which, task, signature):
    assert_the_release_can_decode(request.getfixturevalue(which), task, signature)


@pytest.mark.parametrize(
    "route",
    [
        "/v1/models/stories",
        "/v1/models/stories/versions/1/metadata",
        "/v1/models/stories/labels/stable/metadata",
        "/figures",
    ],
)
def test_every_route_answers(server, route):
    assert urllib3.request("GET", server.rest + route, timeout=120).status == 200
