"""The whole job in Firefox, which Playwright cannot drive unless it is Playwright's own build."""

import shutil
import subprocess

import pytest

from storyseam import formats
from storyseam.writers import chapters, page
from tests.writers.ffmpeg import needs_ffmpeg
from tests.writers.page.producer import FIRST_SENTENCES
from tests.writers.results import result_of, sentences

marionette = pytest.importorskip("marionette_driver")

ENTER = marionette.keys.Keys.ENTER
#: Types into the browser's own find bar.
FIND = """const [text, done] = arguments;
gBrowser.getFindBar().then(async bar => {
  await bar.onFindCommand();
  bar.browser.finder.addResultListener({ onFindResult: () => done(), onCurrentSelection() {},
    onMatchesCountResult() {}, onHighlightFinished() {} });
  bar._findField.value = text;
  bar._find(text);
});"""


@pytest.fixture
def firefox(tmp_path):
    if not (binary := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("no firefox on PATH")
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    browser = marionette.marionette.Marionette(
        bin=binary,
        port=0,
        headless=True,
        prefs=preferences | {"browser.download.alwaysOpenPanel": False},
        gecko_log=str(tmp_path / "gecko.log"),
        workspace=str(tmp_path),
        app_args=["--remote-allow-system-access"],
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


@needs_ffmpeg
def test_listen_correct_reopen_and_publish(firefox, tmp_path):
    def press(keys):
        firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def click(selector):
        firefox.find_element("css selector", selector).click()

    def wait_for(condition):
        marionette.Wait(firefox, timeout=30).until(lambda _: condition())

    def shows(selector):
        return firefox.execute_script("return !!document.querySelector(arguments[0])", [selector])

    def starts():
        firsts = firefox.find_elements("css selector", FIRST_SENTENCES)
        return [int(first.get_attribute("data-index")) for first in firsts]

    def downloaded(name):
        wait_for(lambda: (tmp_path / name).exists() and (tmp_path / name).stat().st_size)
        return tmp_path / name

    spoken = sentences(200, seconds=0.5)
    # Firefox plays no sound on a machine without a sound card, but it plays a silent film.
    film = ["-f", "lavfi", "-i", "color=s=32x18:r=2:d=100", "-c:v", "libvpx"]
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *film, tmp_path / "show.webm"], check=True)
    path = tmp_path / "page.html"
    result = result_of(spoken, {0: "Floods", 40: "Budget"}, {0: None})
    path.write_text(page.render(result, "show.webm"), encoding="utf-8")
    firefox.navigate(path.as_uri())

    click(".sentence[data-index='38']")
    wait_for(lambda: shows("#chapters li:nth-child(2)[aria-current]"))
    click("section + section [name=later]")
    press(" ")
    wait_for(lambda: shows("[aria-label=Play]"))
    assert starts() == [0, 41]

    with firefox.using_context("chrome"):
        firefox.execute_async_script(FIND, ["sentence 150."])
        firefox.execute_script("gFindBar.close()")
    wait_for(lambda: shows(".cursor[data-index='150']"))
    press("btSport" + ENTER + "kkuur")
    assert starts() == [0, 41, 150]

    firefox.refresh()
    assert starts() == [0, 40]
    press(ENTER + "s")
    (corrected,) = formats.read_all(downloaded("show.corrected.jsonl"))
    assert corrected.story_starts() == [41, 150]
    assert (corrected.titles[2], corrected.kinds[2]) == ("Sport", "opening")

    press("c")
    click("dialog[open] [name=download]")
    expected = chapters.youtube(result_of(spoken, {0: "Floods", 41: "Budget", 150: "Sport"}))
    assert downloaded("show.youtube.txt").read_text(encoding="utf-8") == expected
