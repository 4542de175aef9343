"""Take the README's picture of a page: python docs/screenshot.py PAGE PNG"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

if len(sys.argv) != 3:
    sys.exit(__doc__)
if not (chromium := shutil.which("chromium")):
    sys.exit("There is no chromium on PATH.")

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium)
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(Path(sys.argv[1]).resolve().as_uri())
    # The second story is the first with a boundary to show.
    page.locator("#chapters li:nth-child(-n+2) button").last.click()
    page.mouse.move(0, 0)
    page.screenshot(path=sys.argv[2])
