"""``storyseam.read`` of a URL, bytes or an open file."""

import gzip
import io
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import storyseam
from storyseam.formats import source
from tests.shared_data import REPOSITORY

PATH = REPOSITORY / "examples/programme.vtt"
CAPTIONS = PATH.read_bytes()


@pytest.fixture(scope="module")
def transcript():
    return storyseam.read(PATH)


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/missing"):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CAPTIONS)))
        self.end_headers()
        self.wfile.write(CAPTIONS[:1000] if self.path.startswith("/cut") else CAPTIONS)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url_is_read_and_named_after_its_path(site, transcript):
    assert storyseam.read(f"{site}/programme.vtt?signature=a.b") == transcript
    assert storyseam.read(f"file://{PATH}") == transcript


@pytest.mark.parametrize(("name", "cause"), [("missing", "404"), ("cut", "download failed")])
def test_a_failed_download_is_named_without_its_query(site, name, cause):
    with pytest.raises(storyseam.InputError, match=f"/{name}.vtt: .*{cause}") as raised:
        storyseam.read(f"{site}/{name}.vtt?signature=secret")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file_is_read_and_left_open(mode, transcript):
    with PATH.open(mode) as file:
        assert storyseam.read(file) == transcript
        assert not file.closed


def test_content_is_read_as_its_file_is(transcript):
    text = io.StringIO(CAPTIONS.decode())
    for content in (CAPTIONS, gzip.compress(CAPTIONS), io.BytesIO(CAPTIONS), text):
        assert storyseam.read(content) == replace(transcript, id="text")


def test_an_endless_stream_is_refused(monkeypatch):
    class Endless:
        def read(self, _):
            return b"word "

    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    with pytest.raises(storyseam.InputError, match="limit"):
        storyseam.read(Endless())
