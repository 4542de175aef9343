"""The page with a recording."""

import pytest
from playwright.sync_api import expect

from storyseam.errors import InputError
from storyseam.writers import page
from tests.writers.page.producer import write_silence
from tests.writers.results import bulletin, result_of, sentences

#: Each sentence that was marked as spoken, with the stories that were lit at that moment.
WATCH_PLAYING = """() => new Promise(done => {
  const samples = new Set();
  const lit = id => [...document.getElementById(id).children].findIndex(node => node.ariaCurrent);
  new MutationObserver(() => {
    const spoken = document.querySelector(".spoken");
    if (spoken) samples.add(`${spoken.dataset.index} ${lit("chapters")} ${lit("blocks")}`);
  }).observe(document.body, { subtree: true, attributes: true });
  const player = document.getElementById("player");
  player.onended = () => done([...samples].map(sample => sample.split(" ").map(Number)));
  player.play();
})"""


def long_talk():
    return result_of(sentences(300, 1), {0: "One", 100: "Two", 200: "Three"})


def test_the_playing_story_is_lit_across_boundaries(producer, tab):
    producer.open_with_recording(bulletin(seconds=0.3), still=False)
    samples = tab.evaluate(WATCH_PLAYING)
    assert {listed for _, listed, _ in samples} == {0, 1, 2}
    assert all(index // 3 == listed == block for index, listed, block in samples)


def test_a_click_plays_from_there(producer):
    producer.open_with_recording(bulletin())
    producer.sentence(4).click()
    expect(producer.player).to_have_js_property("currentTime", 40)
    expect(producer.player).to_have_js_property("paused", False)
    expect(producer.spoken).to_have_text("This is sentence 4.")
    producer.button("Football").click()
    expect(producer.player).to_have_js_property("currentTime", 60)
    producer.press("j j l")
    expect(producer.player).to_have_js_property("currentTime", 55)
    producer.press("p")
    expect(producer.player).to_have_js_property("currentTime", 30)
    producer.press("x x")
    expect(producer.player).to_have_js_property("playbackRate", 1.25)


def test_a_cut_goes_to_the_playing_sentence_or_the_chosen_one(producer):
    producer.open_with_recording(bulletin())
    producer.sentence(1).click()
    producer.let_play_to(25)
    expect(producer.spoken).to_have_text("This is sentence 2.")
    producer.press("b")
    producer.let_play_to(55)
    expect(producer.spoken).to_have_text("This is sentence 5.")
    producer.button("Start a story here").click()
    producer.press("ArrowLeft")
    producer.let_play_to(85)
    expect(producer.spoken).to_have_text("This is sentence 8.")
    producer.press("b")
    assert producer.starts() == [0, 2, 3, 4, 5, 6]
    producer.press("f b")
    assert producer.starts()[-1] == 8


def test_a_boundary_that_is_nudged_while_playing_is_heard_and_can_be_nudged_again(producer):
    producer.open_with_recording(bulletin())
    producer.press("Space n n . .")
    assert producer.starts() == [0, 3, 8]
    expect(producer.player).to_have_js_property("currentTime", 80)


def test_space_plays_and_pauses_after_a_button_was_clicked(producer):
    producer.open_with_recording(bulletin())
    producer.button("Later", story=1).click()
    producer.press("Space")
    expect(producer.player).to_have_js_property("paused", False)
    expect(producer.player).to_have_js_property("currentTime", 40)
    producer.press("Space")
    expect(producer.player).to_have_js_property("paused", True)
    assert producer.starts() == [0, 4, 6]


def test_the_view_follows_until_the_reader_leaves_and_offers_a_way_back(producer, tab):
    producer.open_with_recording(long_talk())
    way_back = producer.button("Back to playing")
    producer.press("Space")
    producer.let_play_to(150)
    expect(producer.sentence(150)).to_be_in_viewport()
    expect(way_back).to_be_hidden()
    tab.evaluate("scrollTo(0, 0)")
    producer.let_play_to(250)
    expect(producer.spoken).to_have_text("This is sentence 250.")
    assert producer.scrolled() == 0
    way_back.click()
    expect(producer.spoken).to_be_in_viewport()
    expect(way_back).to_be_hidden()


def test_the_view_stays_while_a_title_is_typed(producer):
    producer.open_with_recording(long_talk())
    producer.press("Space t")
    before = producer.scrolled()
    producer.type("New ")
    producer.let_play_to(250)
    expect(producer.spoken).to_have_text("This is sentence 250.")
    assert producer.scrolled() == before
    producer.type("title")
    assert producer.titles() == ["New title", "Two", "Three"]


def test_the_timeline_of_three_hours_plays_from_where_it_is_clicked(producer, tab):
    tab.set_viewport_size({"width": 320, "height": 640})
    titles = dict.fromkeys(range(0, 540, 6), "Title")
    producer.open_with_recording(result_of(sentences(540, 20), titles))
    box = tab.locator("#timeline").bounding_box()
    tab.mouse.click(box["x"] + 143, box["y"] + 30)
    seconds = 10_798 * 143 / box["width"]
    assert producer.player.evaluate("p => p.currentTime") == pytest.approx(seconds, abs=0.1)
    expect(producer.sentence(int(seconds // 20))).to_be_in_viewport()


def test_a_missing_or_short_recording_is_named_and_another_can_be_chosen(producer, tab, tmp_path):
    def choose(name, seconds):
        write_silence(tmp_path / name, seconds)
        with tab.expect_file_chooser() as asked:
            producer.button("Choose a recording").click()
        asked.value.set_files(tmp_path / name)

    alert = tab.get_by_role("alert")
    producer.open(bulletin(), 'gone%20">.mp3')
    expect(alert).to_contain_text('Cannot play gone ">.mp3: it is missing')
    choose("short.wav", 30)
    expect(alert).to_contain_text("short.wav ends at 0:30, but the transcript runs to 1:29")
    producer.sentence(7).click()
    expect(producer.status).to_have_text("The recording ends at 0:30.")
    expect(producer.cursor).to_have_text("This is sentence 7.")
    choose("whole.wav", 89)
    expect(producer.player).to_have_js_property("duration", 89)
    producer.sentence(7).click()
    tab.wait_for_function("() => document.getElementById('player').currentTime > 70")
    expect(alert).to_have_count(0)


def test_media_needs_times():
    with pytest.raises(InputError, match="--media needs times"):
        page.render(bulletin(seconds=None), "show.mp3")
