"""The page, in Chromium."""

import wave
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from storyseam import formats
from storyseam.errors import InputError
from storyseam.writers import page
from tests.writers.results import AWKWARD, awkward, bulletin, result_of, sentences

expect.set_options(timeout=30_000)


@pytest.fixture
def show(tab, tmp_path):
    def show(result, media=None):
        path = tmp_path / "page.html"
        path.write_text(page.render(result, media), encoding="utf-8")
        tab.goto(path.as_uri())

    return show


def sentence(tab, index):
    return tab.get_by_text(f"This is sentence {index}.", exact=True).and_(tab.locator(".sentence"))


def button(tab, name, story=None):
    scope = tab if story is None else tab.locator("section").nth(story)
    return scope.get_by_role("button", name=name)


def starts_on_screen(tab):
    firsts = tab.locator("section > p:first-of-type .sentence:first-of-type").all_inner_texts()
    return [int(text.split()[-1].rstrip(".")) for text in firsts]


def download(tab, press="click"):
    with tab.expect_download() as started:
        if press == "click":
            button(tab, "Download").click()
        else:
            tab.keyboard.press(press)
    (transcript,) = formats.read_all(started.value.path())
    return transcript


def press(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def test_shows_the_result_and_fetches_nothing(tab, show):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    show(bulletin())
    assert requests == [tab.url]
    assert tab.locator("#chapters span").all_inner_texts() == ["Floods", "Budget", "Football"]
    assert tab.locator("#chapters small").all_inner_texts() == ["0:00", "0:30", "1:00"]
    assert tab.locator(".sentence").all_inner_texts() == [s.text for s in bulletin().sentences]
    assert tab.locator(".turn .sentence:first-child").all_inner_texts() == [
        "This is sentence 2.",
        "This is sentence 7.",
    ]
    expect(tab.locator("#turn-legend")).to_contain_text("guessed")
    timeline = tab.locator("#timeline").bounding_box()
    second = tab.locator("#blocks > div").nth(1).bounding_box()
    assert (second["x"] - timeline["x"]) / timeline["width"] == pytest.approx(30 / 89, abs=0.01)
    tallest = tab.locator("#probability").evaluate("path => path.getBBox().height")
    assert tallest == pytest.approx(0.8)


def test_text_stays_text(tab, show):
    result = awkward()
    show(replace(result, turns=result_of(result.sentences, {0: ""}, {0: AWKWARD[0]}).turns))
    assert tab.title() == tab.locator("h1").inner_text() == result.id
    assert tab.locator(".sentence").all_inner_texts() == AWKWARD
    assert tab.locator("section h2").all_inner_texts() == AWKWARD
    assert tab.locator(".speaker").first.inner_text() == AWKWARD[0]
    assert tab.evaluate("window.ran") is None
    assert [s.text for s in download(tab).sentences] == AWKWARD


def test_corrections_by_mouse_come_back_as_a_corpus(tab, show):
    show(bulletin())
    button(tab, "Remove", story=1).click()
    button(tab, "Later", story=1).click()
    sentence(tab, 4).click()
    button(tab, "Start a story here").click()
    button(tab, "Earlier", story=1).click()
    tab.get_by_role("textbox").nth(0).fill("")
    tab.get_by_role("textbox").nth(1).fill("Taxes")
    assert starts_on_screen(tab) == [0, 3, 7]
    expect(tab.locator("#chapters span").nth(1)).to_have_text("Taxes")

    corrected = download(tab)
    assert corrected.id == "show"
    assert corrected.story_starts() == [3, 7]
    assert corrected.titles == (None, "Taxes", "Football")
    # All else is the input's own: in particular, the guessed turns are not labels.
    assert tuple(replace(s, story=None) for s in corrected.sentences) == bulletin().sentences


def test_the_download_keeps_the_inputs_speakers_and_replaces_its_stories(tab, show):
    spoken = [replace(s, speaker=n, story="old") for s, n in zip(sentences(3), "ABB", strict=True)]
    show(result_of(spoken, {0: "One", 2: "Two"}, {0: "A", 1: "B"}))
    assert tab.locator(".speaker").all_inner_texts() == ["A", "B", "B"]
    corrected = download(tab)
    assert [(s.speaker, s.story) for s in corrected.sentences] == [("A", 0), ("B", 0), ("B", 1)]


def test_corrections_by_keyboard_alone(tab, show):
    show(bulletin(seconds=None))
    press(tab, "Tab Tab")
    expect(tab.get_by_role("slider")).to_be_focused()
    press(tab, "b ArrowRight b n b n .")
    assert starts_on_screen(tab) == [0, 1, 7]
    # A story keeps at least one sentence, and the first has no boundary to move.
    press(tab, ". . . p , Home .")
    assert starts_on_screen(tab) == [0, 1, 8]
    press(tab, "u Tab Tab Tab")
    assert download(tab, press="Enter").story_starts() == [1, 7]


def test_focus_survives_an_edit_and_undo_keeps_a_new_title(tab, show):
    show(bulletin())
    sentence(tab, 2).click()
    press(tab, "ArrowDown ,")
    expect(sentence(tab, 2)).to_be_focused()
    tab.get_by_role("textbox").nth(1).click()
    press(tab, "End b u n Enter u")
    assert starts_on_screen(tab) == [0, 3, 6]
    assert tab.locator("section h2").all_inner_texts() == ["Floods", "Budgetbun", "Football"]
    button(tab, "Later", story=1).press("Enter")
    press(tab, "Enter")
    assert starts_on_screen(tab) == [0, 5, 6]


def test_asks_before_corrections_are_lost(tab, show):
    show(bulletin())
    button(tab, "Remove", story=1).click()
    asked = []
    tab.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    tab.reload()
    assert asked == ["beforeunload"]
    button(tab, "Remove", story=1).click()
    download(tab)
    tab.reload()
    assert asked == ["beforeunload"]


def test_a_click_plays_from_there(tab, show, tmp_path):
    with wave.open(str(tmp_path / "show.wav"), "wb") as recording:
        recording.setparams((1, 2, 8000, 0, "NONE", ""))
        recording.writeframes(bytes(2 * 8000 * 90))
    show(bulletin(), "show.wav")
    player = tab.locator("audio")
    # At a standstill, the time can be checked exactly however slow this machine is.
    player.evaluate("player => { player.playbackRate = 0 }")
    sentence(tab, 4).click()
    expect(player).to_have_js_property("currentTime", 40)
    expect(player).to_have_js_property("paused", False)
    expect(tab.locator(".spoken")).to_have_text("This is sentence 4.")
    press(tab, "Space")
    expect(player).to_have_js_property("paused", True)
    button(tab, "Football").click()
    expect(player).to_have_js_property("currentTime", 60)


def test_says_when_the_recording_is_missing(tab, show):
    show(bulletin(), 'gone">.mp4')
    expect(tab.get_by_role("alert")).to_have_text('The browser cannot play gone">.mp4')


def test_media_needs_times():
    with pytest.raises(InputError, match="--media needs times"):
        page.render(bulletin(seconds=None), "show.mp3")


def test_three_hours_on_a_phone(tab, show):
    tab.set_viewport_size({"width": 320, "height": 640})
    titles = dict.fromkeys(range(0, 2700, 30), "Long" * 20)
    show(result_of(sentences(2700, seconds=4), titles, id="name" * 20))
    assert tab.evaluate("document.documentElement.scrollWidth") == 320

    timeline = tab.locator("#timeline")
    timeline.click(position={"x": timeline.bounding_box()["width"] / 2 - 1, "y": 30})
    expect(tab.get_by_role("status")).to_contain_text("starts at 1:28:00")
    expect(sentence(tab, 1320)).to_be_in_viewport()
    tab.locator("#toggle").click()
    assert tab.locator("section").count() == 89
