"""The ONNX graphs give the Keras model's scores, and run on the kernels that they were made for."""

from collections import Counter

import keras
import numpy as np
import onnx
import onnxruntime
import pytest

import storyseam
from storyseam import bundled
from storyseam.bundled import WEIGHT_LEVELS
from storyseam.components.packaging.onnx_graph import onnx_graphs
from storyseam.components.packaging.stored_model import assign, learned_weights
from storyseam.keras_models import accurate
from storyseam.keras_models.base import SENTENCE_ENCODER, served_outputs, transcript_inputs
from storyseam.keras_models.fast import TABLES
from storyseam.keras_models.layers import sentence_encoder
from storyseam.scorer import TASKS
from storyseam.serving.local import onnx_graphs as onnx_graphs_module
from storyseam.serving.local.onnx_graphs import OnnxGraphs
from storyseam.serving.local.onnx_scorer import Network, network
from tests.keras_models import toys

SMALL = {"token_units": 4, "token_distances": [1, 2], "units": 6, "common_pieces": 8}
SMALL |= {"members": 2, "distances": [1, 4], "surroundings": [1]}
SMALL |= {"voices": True, "kinds": True, "news": True, "turns": True}


def loaded(model, folder, quantized=False):
    for name, graph in onnx_graphs(model, quantized=quantized).items():
        (folder / name).write_bytes(graph)
    return OnnxGraphs(folder, learned_weights(model) | packed_tables(model))


def packed_tables(model):
    return bundled.pack_tables({name: model.get_layer(name).table.numpy() for name in TABLES})


def toy(name, **settings):
    model = toys.scramble(toys.build(name, **settings))
    model.set_weights([weight / 3 for weight in model.get_weights()])
    assign(model, bundled.unpack_tables(packed_tables(model)))
    return model


@pytest.fixture(scope="module")
def cases():
    """A model with every kind of layer, and its outputs for some transcripts."""
    model = toy("fast", **SMALL)
    random, answers = np.random.default_rng(0), []
    long = [[*random.zipf(2.5, size).clip(max=10), 11] for size in random.integers(0, 25, 200)]
    for transcript in (long, long[:3], [[11]], [[3, 11]] * 600):
        inputs = toys.batch(transcript)
        inputs["evidence"][0] = random.choice([-1, 0, 1], (len(transcript), 2)) * [1.7, 1]
        answers.append((inputs, served_outputs(model(inputs))))
    return model, answers


@pytest.mark.parametrize(("quantized", "tolerance"), [(False, 5e-5), (True, 3e-3)])
def test_a_graph_gives_the_keras_models_scores(cases, tmp_path, quantized, tolerance):
    model, answers = cases
    graph = loaded(model, tmp_path, quantized)
    assert np.ptp(answers[0][1]["scores"][0, :, 1]) > 5 * tolerance
    for inputs, expected in answers:
        found = graph(inputs)
        assert list(found) == ["scores", "kinds", "news"]
        for name, values in expected.items():
            np.testing.assert_allclose(found[name], values, atol=tolerance)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(3))
def test_blocks_of_tokens_give_the_rows_of_the_whole(task, seed, monkeypatch):
    random, graph = np.random.default_rng(seed), network(task).graph
    sizes = random.permutation([*random.integers(1, 40, 300), 1, 1, 1500]).astype("int32")
    text = {"ids": random.zipf(1.3, (1, sizes.sum())).clip(max=30_000).astype("int32")}
    text["sizes"] = sizes[None]
    whole = graph.measures(text) | graph.wording(text)
    monkeypatch.setattr(onnx_graphs_module, "_BLOCK_TOKENS", 600)
    for name, rows in (graph.measures(text) | graph.wording(text)).items():
        np.testing.assert_allclose(rows, whole[name], atol=5e-3, err_msg=name)


@pytest.mark.parametrize("adapter_units", [0, 4])
def test_accurates_graph_takes_the_encoders_vectors(tmp_path, monkeypatch, adapter_units):
    vectors = np.random.default_rng(0).normal(size=(1, 60, 5)).astype("float32")
    monkeypatch.setattr(sentence_encoder, "SEPARATOR", 11)
    monkeypatch.setattr(
        accurate,
        "SentenceEncoder",
        lambda _, name: (
            lambda ids, sizes: keras.layers.Lambda(
                lambda _: keras.ops.convert_to_tensor(vectors), (None, 5), name=name
            )(sizes)
        ),
    )
    model = toy("accurate", units=6, distances=[], adapter_units=adapter_units)
    inputs = toys.batch([[*range(1, 1 + number % 7), 11] for number in range(60)])
    found = loaded(model, tmp_path)(inputs | {SENTENCE_ENCODER: vectors})["scores"]
    assert np.ptp(found[0, :, 1]) > 0.01
    np.testing.assert_allclose(found, model(inputs), atol=1e-4)


def test_a_layer_with_no_onnx_form_is_named():
    inputs = transcript_inputs()
    model = keras.Model(inputs, keras.layers.GRU(2, return_sequences=True)(inputs["evidence"]))
    with pytest.raises(storyseam.ModelError, match="its GRU has no ONNX form"):
        onnx_graphs(model)


@pytest.mark.parametrize("task", TASKS)
def test_the_runtime_keeps_the_quick_kernels_and_prepares_the_weights_once(
    task, tmp_path, monkeypatch
):
    options = [onnxruntime.SessionOptions() for _ in range(3)]
    for number, each in enumerate(options[:-1]):  # The first to load makes the tables.
        each.optimized_model_filepath = str(tmp_path / f"{number}.onnx")
    monkeypatch.setattr(onnxruntime, "SessionOptions", options.pop)
    Network(task)
    graph = onnx.GraphProto()
    for path in tmp_path.glob("*.onnx"):
        graph.MergeFrom(onnx.load(path, load_external_data=False).graph)
    constants = {tensor.name: tensor for tensor in graph.initializer}
    assert [n.op_type for n in graph.node if set(n.input) <= {"", *constants}] == []

    kinds = Counter(node.op_type for node in graph.node)
    description = (bundled.folder("fast", task) / "model.json").read_bytes()
    shape = bundled.parse_description(description, task)["model"]
    tokens, sentences = (shape["members"] * len(shape[k]) for k in ("token_distances", "distances"))
    if task == "stories":
        fused = [node for node in graph.node if "activation" in [a.name for a in node.attribute]]
        assert len(fused) == tokens
        assert kinds["ReorderInput"] <= shape["members"] >= kinds["ReorderOutput"]
    else:
        assert (kinds["QLinearConv"], kinds["MatMulIntegerToFloat"]) == (tokens, 2 * sentences)
        kernels = (
            t
            for t in constants.values()
            if t.data_type == onnx.TensorProto.INT8 and t.name not in TABLES
        )
        largest = max(np.abs(onnx.numpy_helper.to_array(kernel)).max() for kernel in kernels)
        # AVX2 adds two products of a byte and a weight in 16 bits.
        assert largest == WEIGHT_LEVELS <= (2**15 - 1) / (2 * 255)
