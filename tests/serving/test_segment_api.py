"""``POST /v1/segment``, on the embedded server and in front of it."""

import contextlib
import gzip
import io
import json
import re
import signal
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from pathlib import Path

import pytest
import urllib3
from click.testing import CliRunner
from openapi_schema_validator import OAS30Validator
from openapi_spec_validator import validate

from storyseam.cli import main
from storyseam.formats import ReadOptions
from storyseam.options import Options, option
from storyseam.serving.server import openapi
from storyseam.serving.server.request_warnings import header_values
from storyseam.serving.server.segment_query import PARAMETERS, parameters_of
from storyseam.writers import FORMATS
from tests.formats.samples import SAMPLES
from tests.serving.harness import PATIENCE, free_port
from tests.shared_data import REPOSITORY

CAPTIONS = (REPOSITORY / "examples/programme.vtt").read_bytes()
CORPUS = (REPOSITORY / "examples/corpus/test.jsonl").read_bytes()
#: As in the light install.
LIGHT = """import sys
sys.modules.update(dict.fromkeys("tensorflow tensorflow_serving keras orjson pydantic".split()))
from storyseam.cli import main; main()"""


@contextlib.contextmanager
def in_front_of(backend, *flags):
    flags = (f"--backend={backend}", f"--rest_api_port={free_port()}", *flags)
    command = [sys.executable, "-c", LIGHT, "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            ready = re.fullmatch(r"Ready on (http://127\S+)\n", line := process.stderr.readline())
            assert ready, line
            yield ready[1], process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def front(server):
    with in_front_of(server.api.urls["grpc"], "--segment_label=stable") as (url, _):
        yield url


@pytest.fixture
def rest(api):
    return api.urls["rest"]


def post(url, query="", body=CAPTIONS, **headers):
    target = f"{url}/v1/segment?{query}"
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return urllib3.request("POST", target, body=body, headers=headers, timeout=PATIENCE)


def printed(url, body, folder, *flags):
    (path := folder / "transcript").write_bytes(body)
    run = CliRunner().invoke(main, ["segment", str(path), f"--server={url}", *flags])
    assert run.exit_code == 0, run.output
    return run.stdout_bytes


@pytest.mark.parametrize("name", [None, *FORMATS])
def test_each_format_is_what_segment_prints(rest, tmp_path, name):
    query = "stories=4" + (f"&format={name}" if name else "")
    reply = post(rest, query)
    assert reply.data == printed(rest, CAPTIONS, tmp_path, *(f"--{p}" for p in query.split("&")))
    assert reply.headers["Content-Type"] == f"{openapi.media_type(name)}; charset=utf-8"


@pytest.mark.parametrize("name", ["json", "csv", "text"])
def test_a_corpus_gives_each_result(rest, tmp_path, name):
    reply = post(rest, f"format={name}&turns=false&min-words=80", gzip.compress(CORPUS))
    flags = [f"--format={name}", "--no-turns", "--min-words=80"]
    assert reply.data == printed(rest, CORPUS, tmp_path, *flags)
    assert ("ndjson" in reply.headers["Content-Type"]) == (name == "json")


def test_every_input_format_is_read(rest):
    for name, (_, text) in SAMPLES.items():
        body = text if isinstance(text, bytes) else text.encode("utf-16")
        result = post(rest, body=body, Accept="application/json").json()
        assert "Nobody was hurt." in [each["text"] for each in result["sentences"]], name


def test_a_language_and_an_encoding_can_be_named(rest, tmp_path):
    body = "Добрый вечер. Дорога закрыта. Теперь новости спорта.".encode("cp1251")
    reply = post(rest, "format=json&language=ru&encoding=cp1251", body)
    assert (reply.json()["language"], reply.json()["sentences"][0]["text"]) == (
        "ru",
        "Добрый вечер.",
    )
    flags = ["--format=json", "--language=ru", "--encoding=cp1251"]
    assert reply.data == printed(rest, body, tmp_path, *flags)


def test_the_front_needs_no_tensorflow_and_keeps_to_its_label(front, rest, tmp_path):
    reply = post(front, "format=json&id=transcript")
    assert reply.json()["models"]["stories"] == "tiny/1"
    assert reply.data == printed(rest, CAPTIONS, tmp_path, "--format=json", "--server-label=stable")
    assert post(rest, "format=json").json()["models"]["stories"] == "tiny/2"
    assert urllib3.request("GET", f"{front}/v1/models/stories").status == 404
    metrics = urllib3.request("GET", f"{front}/monitoring/prometheus/metrics").data.decode()
    assert 'request_count{model_name="/v1/segment",status="OK"}' in metrics


def test_a_backend_that_is_down_gives_503_and_sigterm_ends_the_front():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        backend = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with in_front_of(backend, "--rest_api_timeout_in_ms=120000") as (url, process):
            assert post(url, "stories=0").status == 400
            reply = post(url, body=b"Good evening.")
            assert (reply.status, "is unavailable" in reply.json()["error"]) == (503, True)
            process.send_signal(signal.SIGTERM)
            assert process.wait() == 0


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("", b"", "body is empty"),
        ("", b"\x00\x01\x02" * 50, "binary file"),
        ("", b"\x1f\x8b broken", "gzip data is broken"),
        ("", b"PK\x03\x04 broken", "no whole Word file"),
        ("", gzip.compress(gzip.compress(b"Hello.")), "gzipped twice"),
        ("", CAPTIONS.replace(b"\n", b""), "--data-binary"),
        ("input_format=srt", b"Good evening.", "pass ?input_format"),
        ("format=pdf", CAPTIONS, "must be one of text, json"),
        ("stories=two", CAPTIONS, "must be a whole number"),
        (f"stories={10**30}", CAPTIONS, "stories"),
        ("sensitivity=nan", CAPTIONS, "from 0 to 1"),
        ("turns=maybe", CAPTIONS, "true or false"),
        ("stories=2&stories=3", CAPTIONS, "given twice"),
        (f"id={'x' * 201}", CAPTIONS, "longer than"),
        ("language=12", CAPTIONS, "BCP 47"),
        ("encoding=punycode", CAPTIONS, "is no encoding"),
        ("format=vtt", b"Good evening.", "times"),
        ("format=vtt", CORPUS, "has 2 transcripts"),
        ("id=a", CORPUS, "has 2 transcripts"),
        *(
            (f"{name}=x", CAPTIONS, "is no parameter")
            for name in ("model", "server", "media", "output", "titler", "ca_file")
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_gets_400_with_its_cause(rest, query, body, cause):
    reply = post(rest, query, body)
    assert reply.status == 400
    assert cause in reply.json()["error"]


def test_a_form_and_a_get_are_told_what_to_send(rest):
    form = urllib3.request("POST", f"{rest}/v1/segment", fields={"file": ("a.vtt", CAPTIONS)})
    assert (form.status, "--data-binary" in form.json()["error"]) == (400, True)
    wrong = urllib3.request("GET", f"{rest}/v1/segment")
    assert (wrong.status, wrong.headers["Allow"]) == (405, "POST")


def test_a_body_that_reads_as_a_path_is_only_text(rest):
    path = str(REPOSITORY / "examples/programme.txt")
    result = post(rest, "format=json", path.encode()).json()
    assert "".join(sentence["text"] for sentence in result["sentences"]) == path


def test_too_much_gets_413_however_it_is_packed(rest):
    large, word_file = b"a " * 500_001, io.BytesIO()
    with zipfile.ZipFile(word_file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", large)
    replies = [
        post(rest, body=large),
        post(rest, body=iter([large])),
        post(rest, body=gzip.compress(large)),
        post(rest, body=gzip.compress(large), Content_Encoding="gzip"),
        post(rest, body=word_file.getvalue()),
    ]
    for reply in replies:
        assert (reply.status, "--max_request_bytes" in reply.json()["error"]) == (413, True)
    many = post(rest, body=json.dumps({"id": "a", "sentences": [{"text": "It rained."}] * 5001}))
    assert (many.status, "--max_sentences" in many.json()["error"]) == (413, True)


def test_each_caller_gets_its_own_warnings(rest):
    def warned(stories):
        reply = post(rest, f"format=youtube&stories={stories}&min_seconds=15")
        return reply.headers.getlist(openapi.WARNING_HEADER)

    with ThreadPoolExecutor(4) as pool:
        assert [len(each) for each in pool.map(warned, [2, 4] * 3)] == [1, 0] * 3
    assert "no stories of its own" in post(rest, "keep_stories").headers[openapi.WARNING_HEADER]
    values = header_values(["é\r\nSet-Cookie: a" * 99] * 99)
    assert all(value.isascii() and value.isprintable() for value in values)
    assert sum(map(len, values)) < 3500


def test_a_new_option_appears_unless_it_names_a_place():
    @dataclass
    class Later:
        depth: int = option(1, "")
        tone: str | None = option(None, "", "WORD")
        model_size: str = option("s", "", choices=("s", "l"))
        glossary: str | None = option(None, "", "PATH")
        helper: str | None = option(None, "", "URL")
        title_model: str | None = option(None, "", "NAME")
        undeclared: str | None = option(None, "")
        beside: Path | None = option(None, "", "NAME")  # noqa: RUF009
        either: str | Path = option("", "", "NAME")  # noqa: RUF009

    assert [each.name for each in parameters_of(Later)] == ["depth", "tone", "model_size"]
    assert PARAMETERS.keys() >= {each.name for each in fields(Options) + fields(ReadOptions)}


@pytest.mark.parametrize("body", [CAPTIONS, b"Good evening. Now to sport."], ids=["vtt", "text"])
def test_the_description_is_valid_and_fits_the_replies(front, body):
    description = urllib3.request("GET", f"{front}/v1/openapi.json").json()
    validate(description)
    for schema in description["components"]["schemas"].values():
        schema["additionalProperties"] = False  # So that a field that it leaves out shows.
    for name, query in (("Result", "format=json"), ("Error", "format=pdf")):
        schema = description | {"$ref": f"#/components/schemas/{name}"}
        OAS30Validator(schema).validate(post(front, query, body).json())


def test_the_published_description_is_current():
    published = json.loads((REPOSITORY / "docs/openapi.json").read_text())
    assert published == openapi.description(), "run: make openapi"
