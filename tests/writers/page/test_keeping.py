"""Work is never lost."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.writers.page.producer import Producer
from tests.writers.results import bulletin, result_of, sentences

REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError") },
})"""
FILL_STORAGE = """() => {
  for (let size = 2 ** 22; size >= 1; size /= 2) {
    try { localStorage.setItem(`filler ${size}`, "x".repeat(size)) } catch {}
  }
}"""
#: The system's own dialog cannot be driven. This one is cancelled first, and then saves.
SAVE_DIALOG = """window.showSaveFilePicker = async ({ suggestedName: name }) => {
  if (!window.wasCancelled) throw window.wasCancelled = new DOMException("", "AbortError");
  const file = { write: async text => { window.written = text }, close: async () => {} };
  return { name, createWritable: async () => file };
}"""


def test_every_kind_of_edit_is_offered_back(producer, tab):
    producer.open(bulletin())
    producer.press("n . k v t")
    producer.type("Half a tit")
    assert not producer.is_warned_on_leaving()
    assert producer.starts() == [0, 3, 6]
    expect(tab.get_by_role("alert")).to_contain_text("This browser has your corrections")
    producer.press("Enter")
    corrected = producer.corrected()
    assert (corrected.story_starts(), corrected.turn_starts()) == ([4, 6], [2, 4, 7])
    assert (corrected.titles[1], corrected.kinds[1]) == ("Half a tit", "opening")
    # The boundary that was moved is not asked about again.
    expect(producer.button("Next doubtful")).to_have_text("Next doubtful 1")


def test_neither_an_ignored_offer_nor_a_second_tab_loses_work(producer, tab, tmp_path):
    producer.open(bulletin())
    second = Producer(tab.context.new_page(), tmp_path)
    second.open(bulletin())
    producer.press("n b")
    second.press("n n b")
    second.tab.reload()
    second.press("ArrowRight b")
    second.tab.reload()
    expect(second.button("Restore")).to_have_count(3)
    for expected in ([0, 1, 3, 6], [0, 3]):
        second.button("Restore").first.click()
        assert second.starts() == expected
    second.button("Discard").click()
    second.tab.reload()
    expect(second.button("Restore")).to_have_count(2)
    second.tab.close()


def test_corrections_are_offered_only_where_they_fit_and_add_something(producer):
    producer.open(bulletin())
    producer.press("n b")
    turns = dict.fromkeys([0, 2, 7])
    for result, offers in [
        (replace(bulletin(), id="other"), 0),
        (result_of(sentences(8), {0: "Floods"}), 0),
        (result_of(sentences(9), {0: "Floods", 6: "Football"}, turns), 0),
        (result_of(sentences(9), {0: "From another model"}, turns), 1),
    ]:
        producer.open(result)
        assert producer.button("Restore").count() == offers


def test_a_cancelled_download_keeps_the_warning(browser, tmp_path):
    with browser.new_context(accept_downloads=False) as context:
        producer = Producer(context.new_page(), tmp_path)
        producer.open(bulletin())
        producer.press("n b")
        with producer.tab.expect_download() as started:
            producer.button("Download").click()
        assert started.value.failure()
        assert producer.is_warned_on_leaving()
        producer.button("It is saved").click()
        assert not producer.is_warned_on_leaving()
        producer.button("Restore").click()
        assert producer.starts() == [0, 6]


@pytest.mark.parametrize("storage", ["denied", "full"])
def test_without_storage_the_warning_stays_until_a_file_is_written(browser, tmp_path, storage):
    tab = browser.new_page()
    producer = Producer(tab, tmp_path)
    tab.add_init_script(SAVE_DIALOG)
    if storage == "denied":
        tab.add_init_script(REFUSE_STORAGE)
    producer.open(bulletin())
    if storage == "full":
        tab.evaluate(FILL_STORAGE)
    producer.press("n b")
    expect(tab.get_by_role("alert")).to_contain_text("cannot keep your corrections")
    assert producer.is_warned_on_leaving()
    producer.press("s")
    expect(producer.status).to_have_text("Nothing was saved.")
    assert producer.is_warned_on_leaving()
    producer.press("s")
    expect(producer.status).to_have_text("Saved show.corrected.jsonl.")
    assert json.loads(tab.evaluate("written"))["titles"] == ["Floods", "Football"]
    producer.press("k")
    assert producer.is_warned_on_leaving()
    producer.press("u")
    assert not producer.is_warned_on_leaving()
    tab.close()
