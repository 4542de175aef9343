"""``--titler`` against llama.cpp's server. ``make titler-check`` runs it; CI does not.

So small a model tests the protocol, and not the quality of titles.
"""

import json
import socket
import subprocess
import warnings
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)
import pytest
import urllib3
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

import storyseam
from storyseam.titles import TitlerWarning
from storyseam.titles.chat import KEY_VARIABLE, ChatTitler
from tests.titles.test_titler import KEY, STORIES

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT_TOKENS = 512


def write_gguf(folder, path):
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if each in special else kinds.NORMAL for each in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring dimensions, where the checkpoint pairs the halves.
            tensor = (
                tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            )
        precision = "float16" if tensor.ndim == 2 else "float32"
        writer.add_tensor(names.get_name(name, [".weight"]), tensor.astype(precision))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    model = tmp_path_factory.mktemp("llama") / "model.gguf"
    write_gguf(Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors"])), model)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --api-key {KEY} -np 2 -c {2 * CONTEXT_TOKENS} -t 1"
    with subprocess.Popen(["llama-server", "-m", model, *flags.split()]) as server:
        try:
            loading = urllib3.Retry(100, status_forcelist=[503], backoff_factor=1, backoff_max=1)
            urllib3.request("GET", f"http://127.0.0.1:{port}/health", retries=loading)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()
    model.unlink()


def test_stories_get_the_models_titles_and_summaries(url, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    with warnings.catch_warnings(action="error", category=TitlerWarning):
        result = storyseam.load(titler=url, titler_model="smol").segment(STORIES, stories=3)
    print(*((story.title, story.summary) for story in result.stories), sep="\n")
    assert result.models["titles"] == "smol"
    for story, subject in zip(result.stories, ["flood", "budget", "cup"], strict=True):
        assert subject in f"{story.title} {story.summary}".lower()
    assert result.stories != storyseam.load().segment(STORIES, stories=3).stories


def test_a_story_longer_than_the_context_gets_a_title(url, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    story = storyseam.read(Path(__file__).parents[2] / "examples/programme.txt").sentences
    text = " ".join(sentence.text for sentence in story)
    assert len(text.split()) > CONTEXT_TOKENS
    title, summary = ChatTitler(url, "smol", timeout=300)(text, "en")
    print(title, summary)
    assert title and summary


def test_a_wrong_key_is_named_and_not_shown(url, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "sk-wrong")
    with pytest.warns(TitlerWarning, match=f"HTTP 401, check {KEY_VARIABLE}") as caught:
        storyseam.load(titler=url, titler_model="smol").segment(STORIES)
    assert "sk-wrong" not in str(caught[0].message)
