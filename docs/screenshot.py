"""Take the README's picture of the page, for the example programme: python docs/screenshot.py"""

import shutil
import sys
import tempfile
import wave
from pathlib import Path

from playwright.sync_api import sync_playwright

import storyseam
from storyseam.writers import page

DOCS = Path(__file__).parent

if not (chromium := shutil.which("chromium")):
    sys.exit("There is no chromium on PATH.")
result = storyseam.load().segment(storyseam.read(DOCS.parent / "examples/programme.vtt"))

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    # The example has no recording. Silence brings up the player.
    with wave.open(f"{folder}/programme.wav", "wb") as recording:
        recording.setparams((1, 2, 8000, 0, "NONE", ""))
        recording.writeframes(bytes(2 * round(8000 * result.sentences[-1].end)))
    path = Path(folder, "programme.html")
    path.write_text(page.render(result, "programme.wav"), encoding="utf-8")

    browser = playwright.chromium.launch(executable_path=chromium)
    tab = browser.new_page(viewport={"width": 1280, "height": 800})
    tab.goto(path.as_uri())
    tab.evaluate("document.getElementById('player').playbackRate = 0")
    # The second story is the first with a boundary to show.
    story = tab.locator("#transcript section").nth(1)
    story.locator(".sentence").nth(1).click()
    story.evaluate("story => story.scrollIntoView()")
    tab.mouse.move(0, 0)
    tab.screenshot(path=DOCS / "page.png")
