"""Corrections, and their one history."""

from dataclasses import replace

from playwright.sync_api import expect

from tests.writers.results import bulletin, result_of, sentences, with_stories


def test_corrections_by_mouse_come_back_as_a_corpus(producer):
    producer.open(bulletin())
    producer.button("Remove", story=1).click()
    producer.button("Later", story=1).click()
    producer.sentence(4).click()
    producer.button("Start a story here").click()
    producer.button("Earlier", story=1).click()
    producer.title(0).fill("")
    producer.story(0).get_by_label("Kind").select_option("opening")
    producer.title(1).fill("Taxes")
    assert producer.starts() == [0, 3, 7]
    assert producer.titles() == ["Opening", "Taxes", "Football"]

    corrected = producer.corrected()
    assert corrected.id == "show"
    assert corrected.story_starts() == [3, 7]
    assert corrected.titles == (None, "Taxes", "Football")
    assert corrected.kinds == ("opening", "story", "story")
    # All else is the input's own: in particular, the guessed turns are not labels.
    assert tuple(replace(s, story=None) for s in corrected.sentences) == bulletin().sentences


def test_the_keyboard_alone_does_everything_from_load(producer):
    producer.open(bulletin(seconds=None))
    producer.press("b ArrowRight b n b n .")
    assert producer.starts() == [0, 1, 7]
    # A story keeps at least one sentence, and the first has no boundary to move.
    producer.press(". . . p , Home .")
    assert producer.starts() == [0, 1, 8]
    producer.press("u t")
    producer.type("Sport, but new")
    producer.press("Enter k k")
    expect(producer.sentence(7)).to_be_focused()
    corrected = producer.corrected("s")
    assert corrected.story_starts() == [1, 7]
    assert corrected.titles == ("Floods", "This is sentence 1", "Sport, but new")
    assert corrected.kinds == ("story", "story", "break")


def test_one_history_holds_every_kind_of_edit(producer):
    producer.open(bulletin())
    producer.button("Later", story=1).click()
    producer.title(1).click()
    producer.press("End")
    producer.type(" day")
    producer.button("Undo").click()
    assert (producer.starts(), producer.titles()[1]) == ([0, 4, 6], "Budget")
    producer.button("Undo").click()
    assert producer.starts() == [0, 3, 6]
    producer.button("Redo").click()
    producer.press("r")
    assert (producer.starts(), producer.title(1).inner_text()) == ([0, 4, 6], "Budget day")
    # A new edit ends what could be redone.
    producer.press("u k r")
    assert producer.titles()[1] == "Budget"
    expect(producer.button("Redo")).to_be_disabled()


def test_ctrl_z_in_a_title_undoes_the_last_edit_only(producer, tab):
    producer.open(bulletin())
    for number in (0, 1):
        producer.title(number).click()
        producer.press("End")
        producer.type(" now")
    producer.press("Control+z")
    assert tab.locator(".title").all_inner_texts() == ["Floods now", "Budget", "Football"]
    producer.type("s")
    assert producer.titles() == ["Floods now", "Budgets", "Football"]
    producer.press("Control+z Control+z Control+Shift+z")
    assert tab.locator(".title").all_inner_texts() == ["Floods now", "Budget", "Football"]


def test_a_moved_story_keeps_the_focus_on_its_button(producer):
    producer.open(bulletin())
    producer.button("Later", story=1).press("Enter")
    producer.press("Enter Enter")
    assert producer.starts() == [0, 5, 6]


def test_a_double_click_selects_a_word_or_presses_once(producer, tab):
    producer.open(bulletin())
    producer.sentence(4).dblclick(position={"x": 10, "y": 10})
    assert tab.evaluate("getSelection().toString().trim()") == "This"
    expect(producer.button("Undo")).to_be_disabled()
    producer.button("Start a story here").dblclick()
    assert producer.starts() == [0, 3, 4, 6]


def test_what_the_browser_finds_can_be_cut_at(producer, tab):
    producer.open(result_of(sentences(400), {0: "One", 200: "Two"}))
    assert tab.evaluate("window.find('sentence 350.')")
    expect(producer.cursor).to_have_text("This is sentence 350.")
    producer.press("Control+b b")
    assert producer.starts() == [0, 200, 350]
    expect(producer.cursor).to_be_in_viewport()


def test_guessed_turns_become_labels_once_corrected_or_accepted(producer, tab):
    producer.open(bulletin())
    producer.press("a")
    assert producer.corrected("s").turn_starts() == [2, 7]
    producer.press("u ArrowRight ArrowRight v n v w")
    producer.type("Ann Bell")
    producer.press("Enter")
    expect(tab.get_by_role("checkbox")).to_be_checked()
    corrected = producer.corrected("s")
    assert corrected.turn_starts() == [3, 7]
    assert [s.speaker for s in corrected.sentences] == [None] * 3 + ["Ann Bell"] * 4 + [None] * 2


def test_a_speaker_is_renamed_in_one_turn_or_in_all(producer, tab):
    spoken = [
        replace(s, speaker=n, story="old") for s, n in zip(sentences(5), "ABBAB", strict=True)
    ]
    producer.open(result_of(spoken, {0: "One", 2: "Two"}, {0: "A", 1: "B", 3: "A", 4: "B"}))
    labels = tab.locator(".speaker")
    assert labels.all_inner_texts() == list("ABBAB")
    assert "".join(f"{s.speaker}{s.story}" for s in producer.corrected().sentences) == "A0B0B1A1B1"

    labels.nth(1).click()
    producer.type("Bea")
    tab.get_by_label("Also in the 1 other turn").check()
    producer.button("Save").last.click()
    labels.nth(3).click()
    producer.type("Cy\n")
    assert labels.all_inner_texts() == ["A", "Bea", "Bea", "Cy", "Bea"]
    labels.nth(1).click()
    producer.button("Same speaker as before").click()
    assert [s.speaker for s in producer.corrected().sentences] == ["A", "A", "A", "Cy", "Bea"]


def test_next_doubtful_takes_the_least_sure_place_that_was_not_looked_at(producer):
    result = result_of(sentences(200), dict.fromkeys([0, 40, 80, 120, 180], "Title"))
    probabilities = [0.0] * 200
    # A miss spread over two sentences; a peak beside a boundary; one that is too low.
    probabilities[20], probabilities[21], probabilities[83], probabilities[150] = (
        0.25,
        0.2,
        0.5,
        0.1,
    )
    result = with_stories(result, confidence=[1, 0.7, 0.99, 0.4, 0.75])
    producer.open(replace(result, story_probabilities=tuple(probabilities)))
    expect(producer.button("Next doubtful")).to_have_text("Next doubtful 4")
    producer.sentence(180).click()
    for index, words in [(120, "is 40% sure"), (20, "gives it 45%"), (40, "is 70% sure")]:
        producer.press("d")
        expect(producer.cursor).to_have_text(f"This is sentence {index}.")
        expect(producer.cursor).to_be_in_viewport()
        expect(producer.status).to_contain_text(words)
    producer.button("Next doubtful 0").click()
    expect(producer.status).to_contain_text("has been looked at")
