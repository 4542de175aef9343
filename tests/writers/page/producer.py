"""What a person does on the page, and what they see there."""

import wave

from storyseam import formats
from storyseam.writers import page

FIRST_SENTENCES = "#transcript .paragraph:first-child .sentence:first-of-type"


def write_silence(path, seconds):
    with wave.open(str(path), "wb") as recording:
        recording.setparams((1, 1, 3000, 0, "NONE", ""))
        recording.writeframes(b"\x80" * round(3000 * seconds))


class Producer:
    def __init__(self, tab, folder):
        self.tab, self.folder = tab, folder
        self.player = tab.locator("#player")
        self.status = tab.locator("#status")
        self.cursor = tab.locator(".cursor")
        self.spoken = tab.locator(".spoken")

    def open(self, result, media=None, **options):
        path = self.folder / "page.html"
        path.write_text(page.render(result, media, **options), encoding="utf-8")
        self.tab.goto(path.as_uri())

    def open_with_recording(self, result, *, still=True):
        """At a standstill, times can be checked exactly however slow this machine is."""
        write_silence(self.folder / "show.wav", result.sentences[-1].end)
        self.open(result, "show.wav")
        self.tab.wait_for_function("() => document.getElementById('player').readyState > 0")
        if still:
            self.player.evaluate("player => { player.playbackRate = 0 }")

    def let_play_to(self, seconds):
        self.player.evaluate("(player, seconds) => { player.currentTime = seconds }", seconds)

    def press(self, keys):
        for key in keys.split():
            self.tab.keyboard.press(key)

    def type(self, text):
        self.tab.keyboard.type(text)

    def sentence(self, index):
        return self.tab.locator(f".sentence[data-index='{index}']")

    def story(self, number):
        return self.tab.locator("#transcript section").nth(number)

    def title(self, number):
        return self.story(number).get_by_role("textbox")

    def button(self, name, story=None):
        return (self.tab if story is None else self.story(story)).get_by_role("button", name=name)

    def starts(self):
        firsts = self.tab.locator(FIRST_SENTENCES)
        return firsts.evaluate_all("all => all.map(node => Number(node.dataset.index))")

    def titles(self):
        return self.tab.locator("#chapters .name").all_inner_texts()

    def scrolled(self):
        return self.tab.evaluate("scrollY")

    def download(self, keys=None):
        """The path of the corrected file."""
        with self.tab.expect_download() as started:
            self.press(keys) if keys else self.button("Download").click()
        path = self.folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def corrected(self, keys=None):
        (transcript,) = formats.read_all(self.download(keys))
        return transcript

    def is_warned_on_leaving(self):
        """Reloads the page, and stays on it if the browser asks."""
        asked = []

        def stay(dialog):
            asked.append(dialog.type)
            dialog.dismiss()

        def load(_):
            asked.append("nothing")

        self.tab.on("dialog", stay)
        self.tab.on("load", load)
        self.tab.evaluate("() => { setTimeout(() => location.reload()) }")
        while not asked:
            self.tab.wait_for_timeout(20)
        self.tab.remove_listener("dialog", stay)
        self.tab.remove_listener("load", load)
        return asked == ["beforeunload"]
