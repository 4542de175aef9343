"""A story model with ``kinds`` and ``news``, from its export to each protocol's client."""

import re

import numpy as np
import pytest

import storyseam
from storyseam.decoding.gaps import GapDecoder
from storyseam.decoding.programmes import ProgrammeDecoders
from storyseam.scorer import EXTRA_OUTPUTS, evidence_of
from storyseam.serving.client.connect import connect_scorer
from storyseam.serving.deploy.stock_ops import ops_outside_stock_server
from storyseam.text.tokenizer import TextPreparation, Tokenizer
from tests.serving import tiny_model
from tests.serving.harness import eventually, push
from tests.serving.stock_batcher import assert_batching_changes_nothing
from tests.shared_data import REPOSITORY

# isort: split
from storyseam.components.export import write_saved_model
from tests.keras_models import toys

WORDS = TextPreparation("words", {"the": 3, "to": 4, "a": 5, ".": 6}, unknown=1, separator=2)
SHOW = storyseam.read(REPOSITORY / "examples/programme.vtt")


@pytest.fixture(scope="module")
def model():
    sizes = {
        "token_units": 2,
        "common_pieces": 8,
        "units": 4,
        "distances": [1],
        "surroundings": [1],
    }
    return toys.scramble(toys.build("fast", kinds=True, news=True, turns=True, **sizes))


@pytest.fixture(scope="module")
def export(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("further") / "stories" / "2"
    decoder = GapDecoder().to_settings() | {"programmes": ProgrammeDecoders().to_settings()}
    write_saved_model(str(folder), model, WORDS, tiny_model.settings(1) | {"decoder": decoder})
    return folder


@pytest.fixture(scope="module")
def served(export, server):
    """As a new version of a model that had no such outputs."""
    push(export, server.root / "further", 2)
    eventually(lambda: server.api.states("further").get(2) == "AVAILABLE")
    return server.api


def test_it_suits_the_stock_server(export):
    assert ops_outside_stock_server(export) == []
    assert_batching_changes_nothing(export)
    # TF Serving 2.20.0 has the ops for these, but not their data.
    assert not re.search(b"CaseFoldUTF8|NFK", (export / "saved_model.pb").read_bytes())


@pytest.mark.parametrize("protocol", ["grpc", "rest"])
def test_a_client_gets_each_output_of_the_keras_model(model, served, protocol):
    sentences, evidence = [each.text for each in SHOW.sentences], evidence_of(SHOW)
    ids, sizes = Tokenizer(WORDS).encode(sentences)
    inputs = {"ids": ids, "sizes": sizes, "lengths": np.int32(len(sizes)), "evidence": evidence}
    expected = model({name: values[None] for name, values in inputs.items()})
    outputs = connect_scorer(served.urls[protocol], "further").score(sentences, evidence).outputs
    assert list(outputs) == ["scores", *EXTRA_OUTPUTS]
    for name, values in outputs.items():
        np.testing.assert_allclose(values, expected[name][0], atol=1e-3)


def test_a_rest_row_has_them_and_not_what_only_training_uses(served):
    row = {"sentences": ["Good evening.", "Now sport.", ""], "lengths": 2}
    (reply,) = served.http("/v1/models/further:predict", {"instances": [row]}).json()["predictions"]
    assert reply.pop("settings").startswith("{")
    assert {name: np.shape(rows) for name, rows in reply.items()} == {
        "scores": (3, 2),
        "kinds": (3, 4),
        "news": (3, 2),
    }
    for rows in reply.values():
        np.testing.assert_allclose(np.sum(rows, axis=1), [1, 1, 0], atol=1e-5)


def test_the_kinds_reach_the_result(served):
    with storyseam.connect(served.urls["grpc"], name="further") as segmenter:
        stories = segmenter.segment(SHOW, turns=False).stories
    assert {story.kind for story in stories} - {"story"}
