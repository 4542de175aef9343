"""What the page shows, on any screen and in any script."""

from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from storyseam.transcript import Sentence
from tests.writers.results import (
    AWKWARD,
    awkward,
    bulletin,
    chinese,
    programme,
    result_of,
    sentences,
    with_stories,
)

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
RUN_AXE = "async scope => (await axe.run(scope, { resultTypes: ['violations'] })).violations"

#: The buttons, of those that show, which a finger cannot reach wherever the page is scrolled to.
OUT_OF_REACH = """selector => [...document.querySelectorAll(selector)].filter(button => {
  if (!button.checkVisibility()) return false;
  button.scrollIntoView({ block: "center" });
  const { left, right, top, height } = button.getBoundingClientRect();
  const hits = x => button.contains(document.elementFromPoint(x, top + height / 2));
  return !hits(left + 2) || !hits(right - 2) || height < 24;
}).map(button => button.outerHTML)"""


def test_shows_the_result_and_fetches_nothing(producer, tab):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    producer.open(bulletin())
    assert requests == [tab.url]
    assert producer.titles() == ["Floods", "Budget", "Football"]
    assert tab.locator("#chapters small").all_inner_texts() == ["0:00", "0:30", "1:00"]
    assert tab.locator(".sentence").all_inner_texts() == [s.text for s in bulletin().sentences]
    after_marks = tab.locator(".speaker + .sentence").all_inner_texts()
    assert after_marks == [f"This is sentence {index}." for index in (0, 2, 7)]
    assert "guessed" in tab.locator("#turn-legend").inner_text()
    timeline = tab.locator("#timeline").bounding_box()
    second = tab.locator("#blocks > div").nth(1).bounding_box()
    assert (second["x"] - timeline["x"]) / timeline["width"] == pytest.approx(30 / 89, abs=0.01)
    tallest = tab.locator("#probability").evaluate("path => path.getBBox().height")
    assert tallest == pytest.approx(0.8)


def test_shows_kinds_and_summaries(producer, tab):
    producer.open(programme())
    assert tab.locator("#chapters .kind").all_inner_texts() == [
        "Opening",
        "",
        "Break",
        "",
        "Closing",
    ]
    expect(producer.story(2).get_by_label("Kind")).to_have_value("break")
    assert tab.locator(".summary:visible").all_inner_texts() == [
        "The *road* is shut.",
        "=Taxes rise.",
    ]


def test_text_stays_text(producer, tab):
    result = with_stories(awkward(), summary=AWKWARD)
    named = result_of(result.sentences, {0: ""}, {0: AWKWARD[0]}).turns
    producer.open(replace(result, turns=named, language='"><script>window.ran=1</script>'))
    assert tab.title() == tab.locator("h1").inner_text() == result.id
    for selector in (".sentence", ".title", ".summary", "#chapters .name"):
        assert tab.locator(selector).all_inner_texts() == AWKWARD
    assert tab.locator(".speaker").first.inner_text() == AWKWARD[0]
    assert tab.evaluate("window.ran") is None


def test_right_to_left_text_reads_from_the_right_even_after_a_latin_name(producer, tab):
    spoken = [Sentence("BBC تقول إن الطريق مغلق اليوم.", 0, 9), Sentence("هل هذا صحيح؟", 10, 19)]
    spoken.append(Sentence("The word שלום is a greeting.", 20, 29))
    result = result_of(spoken, {0: "BBC تقول إن الطريق", 2: "Greetings"}, {0: "Sam"})
    producer.open(replace(result, language="ar"))
    first, second = (producer.sentence(index).bounding_box() for index in (0, 1))
    assert second["x"] + second["width"] <= first["x"]
    for node in (producer.title(0), tab.locator("#chapters .name").first):
        expect(node).to_have_css("direction", "rtl")
    expect(producer.sentence(2)).to_have_css("direction", "ltr")
    name = tab.locator(".speaker").first.bounding_box()
    assert first["x"] + first["width"] < name["x"]
    assert tab.locator(".sentence:lang(ar)").count() == 3
    assert tab.locator("#bar button:not(:lang(en))").count() == 0


def test_text_without_spaces_gains_none_and_gives_a_short_title(producer, tab):
    result = chinese()
    spoken = (*result.sentences[:3], Sentence("税收将会增加" * 9, 60, 79))
    producer.open(replace(result, sentences=spoken))
    assert (
        tab.locator(".paragraph").first.inner_text()
        == "河水一夜之间上涨了两米。山谷的道路已经封闭。"
    )
    producer.press("ArrowRight b End b")
    corrected = producer.corrected("s")
    assert corrected.titles[1::2] == ("山谷的道路已经封闭", "税收将会增加" * 4)
    assert corrected.language == "zh"


def test_every_control_can_be_reached_on_a_phone(producer, tab):
    producer.open_with_recording(result_of(sentences(6), {0: "Long" * 20, 3: "B"}, {0: None}))
    for width, height in [(320, 568), (360, 640), (568, 320), (844, 390)]:
        tab.set_viewport_size({"width": width, "height": height})
        assert tab.evaluate("document.documentElement.scrollWidth") == width
        assert tab.evaluate(OUT_OF_REACH, "button, select") == []
        for key in "?cw":
            producer.press(key)
            assert tab.evaluate(OUT_OF_REACH, "dialog[open] :is(button, select)") == []
            tab.locator("dialog[open] [name=close]").click()


@pytest.mark.skipif(not AXE.exists(), reason="no axe-core: run npm ci")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_axe_finds_nothing(producer, tab, scheme, width):
    def violations(scope="html"):
        found = tab.evaluate(RUN_AXE, scope)
        return {each["id"]: [node["html"] for node in each["nodes"]] for each in found}

    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": width, "height": 800})
    producer.open_with_recording(programme())
    tab.evaluate(AXE.read_text(encoding="utf-8"))
    # A story with no title of its own, a spoken sentence and a notice.
    producer.press("ArrowRight b Enter")
    producer.download("s")
    assert violations() == {}
    for key in "?cw":
        producer.press(key)
        assert violations("dialog[open]") == {}
        producer.press("Escape")


def test_an_edit_of_three_hours_draws_only_what_changed(producer, tab):
    titles = {first: f"Title {first}" for first in range(0, 2640, 20)}
    producer.open(result_of(sentences(2640, 4.1), titles, dict.fromkeys(range(0, 2640, 3))))
    producer.sentence(1320).click()
    tab.evaluate("""() => {
      window.touched = new Set();
      const note = changes => changes.forEach(({ target }) => touched.add(target));
      const everything = { subtree: true, childList: true, attributes: true, characterData: true };
      new MutationObserver(note).observe(document.body, everything);
    }""")
    producer.press("t")
    producer.type("Floods")
    assert producer.titles()[66] == "Floods"
    assert tab.evaluate("touched.size") < 30
    producer.press("Enter . .")
    assert producer.starts()[65:68] == [1300, 1322, 1340]
    assert tab.evaluate("[...touched].filter(node => node.matches?.('.body')).length") == 2
