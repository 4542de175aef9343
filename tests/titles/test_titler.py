"""Titlers from outside. A mock plays an endpoint's faults; llama_server.py uses a real one."""

import json
import pickle
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

import storyseam
from storyseam.cli import main
from storyseam.titles import Describer, TitlerWarning
from storyseam.titles.chat import KEY_VARIABLE, MOST_BYTES, ChatTitler

STORIES = [
    "Floods have closed the valley road.",
    "The council has passed its budget.",
    "The town has won the football cup.",
]
KEY = "sk-very-secret"


def completion(content, **more):
    return 200, {}, json.dumps({"choices": [{"message": {"content": content}} | more]})


def titled(title, summary="A summary."):
    return completion(json.dumps({"title": title, "summary": summary}))


def text_of(request):
    return json.loads(request["messages"][-1]["content"])["transcript"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append((self.path, self.headers["authorization"], request))
        status, headers, body = self.server.answer(request)
        try:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for part in [body] if isinstance(body, str) else body:
                self.wfile.write(part.encode())
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY + "\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.seen = f"http://127.0.0.1:{server.server_port}/v1", []
        server.answer = lambda request: titled(text_of(request).upper())
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def describe(titler, stories=STORIES, language=None, **more):
    starts = range(1, len(stories))
    return Describer(titler).describe(stories, starts, language=language, **more)


def test_the_command_takes_titles_and_summaries_and_the_same_boundaries(endpoint):
    def run(*flags):
        arguments = ["segment", "-", "--stories", "3", "--format", "json", *flags]
        return CliRunner().invoke(main, arguments, input=" ".join(STORIES))

    plain = json.loads(run().stdout)
    assert not endpoint.seen
    endpoint.answer = lambda r: (
        titled(text_of(r).upper()) if "cup" not in text_of(r) else titled("")
    )
    done = run("--titler", endpoint.url, "--titler-model", "house")
    result = json.loads(done.stdout)

    asked = zip(plain["stories"][:2], STORIES, strict=False)
    expected = [story | {"title": text.upper(), "summary": "A summary."} for story, text in asked]
    assert result["stories"] == [*expected, plain["stories"][2]]
    assert result["models"] == plain["models"] | {"titles": "house"}
    assert done.stderr.count("Warning") == 1
    assert "1 of 3 stories kept their built-in titles" in done.stderr
    sent = {(path, key, request["model"]) for path, key, request in endpoint.seen}
    assert sent == {("/v1/chat/completions", f"Bearer {KEY}", "house")}
    assert KEY not in done.output


def trickle():
    for _ in range(40):
        time.sleep(0.05)
        yield " "


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda: (200, {}, trickle()), "late"),
        (lambda: completion(None), "empty"),
        (lambda: titled(" ... "), "empty"),
        (lambda: titled("word " * 30), "too long"),
        (lambda: titled("Fine", "word " * 300), "too long"),
        (lambda: completion('{"title": "Cut', finish_reason="length"), "too long"),
        (lambda: (200, {}, " " * 2_000_000), "too long"),
        (lambda: (200, {}, "<html>"), "malformed"),
        (lambda: completion("Sure! Here is a title."), "malformed"),
        (lambda: completion("[1]"), "malformed"),
        (lambda: titled(["a list"]), "malformed"),
        (lambda: titled(f"The key is {KEY}"), "it repeats the key"),
        (lambda: (401, {}, f"Wrong key: {KEY}"), f"HTTP 401, check {KEY_VARIABLE}"),
        (lambda: (307, {"location": "/elsewhere"}, ""), "HTTP 307"),
        (lambda: (429, {"retry-after": "0"}, ""), "HTTP 429"),
        (lambda: (429, {"retry-after": "3600"}, ""), "told to wait over 120 seconds"),
        (lambda: (400, {}, "exceeds the context"), "no room in the model's context"),
    ],
)
def test_a_bad_reply_leaves_the_built_in_title(endpoint, answer, reason):
    endpoint.answer = lambda _: answer()
    titler = ChatTitler(endpoint.url, "m", timeout=0.3 if reason == "late" else 30)
    with pytest.warns(TitlerWarning) as caught:
        assert describe(titler) == describe(None)
    [warning] = caught
    assert f"({reason}: 3)" in str(warning.message)
    assert KEY not in str(warning.message)


def test_an_endpoint_that_hangs_is_not_asked_for_every_story():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        titler = ChatTitler(f"http://127.0.0.1:{silent.getsockname()[1]}", "m", 0.2, requests=2)
        with pytest.warns(TitlerWarning, match=r"30 of 30 .*late: [45]; not asked"):
            describe(titler, STORIES * 10)


def test_a_reply_is_one_line_of_text(endpoint):
    reply = json.dumps({"title": '"Floods\n\x1b<b>again\u202e"', "summary": "One.\r\nTwo."})
    endpoint.answer = lambda _: completion(f"<think>Hm.</think>\n```json\n{reply}\n```")
    [(title, _, summary)] = describe(ChatTitler(endpoint.url, "m"), STORIES[:1])
    assert (title, summary) == ("Floods <b>again", "One. Two.")


def test_requests_run_side_by_side_up_to_the_limit(endpoint):
    together, under_way, most = threading.Barrier(3, timeout=20), [], []

    def answer(request):
        under_way.append(1)
        together.wait()
        most.append(len(under_way))
        time.sleep(0.02)
        under_way.pop()
        return titled(text_of(request))

    endpoint.answer = answer
    described = describe(ChatTitler(endpoint.url, "m", requests=3), STORIES * 3)
    assert [each.title for each in described] == STORIES * 3
    assert max(most) == 3


@pytest.mark.parametrize("wait", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_honoured(endpoint, wait):
    times = []

    def answer(_):
        times.append(time.monotonic())
        return titled("At last") if times[1:] else (429, {"retry-after": wait()}, "")

    endpoint.answer = answer
    assert ChatTitler(endpoint.url, "m")(STORIES[0], None)[0] == "At last"
    assert times[1] - times[0] > 0.9


def test_a_long_story_is_shortened_until_it_fits(endpoint):
    full = (400, {}, "This model's maximum context length is 512 tokens")
    endpoint.answer = lambda request: full if len(text_of(request)) > 1500 else titled("Fits")
    story = "Überschwemmung im Tal. " * 5000
    assert ChatTitler(endpoint.url, "m")(story, "de")[0] == "Fits"
    requests = [request for *_, request in endpoint.seen]
    assert len(text_of(requests[0]).encode()) < MOST_BYTES + 10
    assert story.startswith(text_of(requests[-1])[:500])
    assert "(code: de)" in requests[-1]["messages"][0]["content"]


def test_a_story_that_leaves_the_reply_no_room_is_shortened(endpoint):
    cut = {"choices": [{"finish_reason": "length"}], "usage": {"completion_tokens": 9}}
    endpoint.answer = lambda r: (200, {}, json.dumps(cut)) if text_of(r)[900:] else titled("Fits")
    assert ChatTitler(endpoint.url, "m")(STORIES[0] * 40, None)[0] == "Fits"


def test_a_parameter_that_is_refused_is_left_out_from_then_on(endpoint):
    refusal = (400, {}, "Unsupported parameter: 'max_tokens'")
    endpoint.answer = lambda request: refusal if "max_tokens" in request else titled("Done")
    described = describe(ChatTitler(endpoint.url, "m", requests=1))
    assert [each.title for each in described] == ["Done"] * 3
    assert len(endpoint.seen) == 4


def test_only_untitled_stories_are_sent(endpoint):
    described = describe(
        ChatTitler(endpoint.url, "m"),
        kinds=["opening", "story", "story"],
        kept=[None, "Ours", None],
    )
    assert [each.title for each in described] == ["Introduction", "Ours", STORIES[2].upper()]
    assert len(endpoint.seen) == 1


def test_a_pickled_segmenter_holds_no_key(endpoint):
    with storyseam.load(titler=endpoint.url, titler_model="m") as segmenter:
        result = segmenter.segment(STORIES[:1], turns=False)
        pickled = pickle.dumps(segmenter)
    assert KEY.encode() not in pickled
    assert pickle.loads(pickled).segment(STORIES[:1], turns=False) == result


def test_any_function_is_a_titler():
    def first_words(text, language):
        return None if "cup" in text else " ".join(text.split()[:2])

    result = storyseam.load(titler=first_words).segment(STORIES, stories=3, turns=False)
    own = storyseam.load().segment(STORIES, stories=3, turns=False).stories
    assert [story.title for story in result.stories] == ["Floods have", "The council", own[2].title]
    assert [story.summary for story in result.stories] == [story.summary for story in own]
    assert result.models["titles"] == "first_words"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--titler http://127.0.0.1:1/v1", "--titler-model NAME"),
        ("--titler-model m", "--titler-model needs --titler URL"),
        ("--titler http://127.0.0.1:port --titler-model m", "http://HOST:PORT/v1"),
        (f"--titler http://me:{KEY}@127.0.0.1:1 --titler-model m", KEY_VARIABLE),
        ("--titler http://127.0.0.1:1 --titler-model m --titler-requests 0", "1 to 256"),
        ("--titler http://127.0.0.1:1 --titler-model m --titler-timeout nan", "seconds above 0"),
    ],
)
def test_a_mistake_in_the_flags_is_named(flags, message):
    done = CliRunner().invoke(main, ["segment", "-", *flags.split()], input=STORIES[0])
    assert (done.exit_code, message in done.stderr, KEY in done.output) == (2, True, False)
