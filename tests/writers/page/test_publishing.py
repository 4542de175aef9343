"""The page's chapters are the command's, byte for byte."""

import random
import warnings

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from storyseam.cli import main
from storyseam.transcript import KINDS, Sentence
from storyseam.writers import configured
from tests.writers.results import AWKWARD, bulletin, programme, result_of, with_stories

CHAPTER_FORMATS = ["youtube", "podcast", "vtt", "ffmetadata"]
TITLES = [
    *AWKWARD,
    "a\x1b\x1f\x85b\ufeff\u202e\udcff \u202b \u2067c",
    " two\n lines ",
    "é" * 2000,
    "<>",
    "$& $1",
]

#: The text and the warnings of each format, with and without "only stories".
READ_DIALOG = """formats => formats.flatMap(format => [false, true].map(checked => {
  const dialog = document.getElementById("publish");
  dialog.querySelector("select").value = format;
  dialog.querySelector("input").checked = checked;
  dialog.dispatchEvent(new Event("change"));
  const warnings = [...dialog.querySelectorAll("li")].map(item => item.textContent);
  return [dialog.querySelector("textarea").value, warnings];
}))"""


def command(*arguments):
    ran = CliRunner().invoke(main, ["segment", "--keep-stories", *map(str, arguments)])
    assert ran.exit_code == 0, ran.stderr
    return ran.stdout_bytes


def test_the_whole_job(producer, tab, tmp_path):
    producer.open_with_recording(programme(seconds=7.3))
    producer.press("Space n . t")
    producer.type(AWKWARD[0])
    # An untitled story, an untitled break, and a corrected turn.
    producer.press("Enter n n ArrowRight b ArrowRight b k k v w")
    producer.type("Ann\n")
    corrected = producer.download()
    titles = producer.titles()
    assert titles[1:] == [
        AWKWARD[0],
        "Adverts",
        "Budget",
        "This is sentence 10",
        "Break",
        "Goodbye",
    ]

    producer.button("Chapters").click()
    for flags in ([], ["--only-stories"]):
        tab.get_by_label("Only stories").set_checked(bool(flags))
        for name in CHAPTER_FORMATS:
            tab.get_by_label("Format").select_option(name)
            with tab.expect_download() as started:
                tab.locator("#publish").get_by_role("button", name="Download").click()
            assert started.value.path().read_bytes() == command(corrected, "--format", name, *flags)

    producer.button("Copy").click()
    expect(tab.locator("#copied")).to_have_text("Copied.")
    producer.press("Escape w Control+v")
    assert tab.get_by_label("Name", exact=True).input_value().startswith(";FFMETADATA1")

    command(corrected, "-o", tmp_path / "again.html")
    tab.goto((tmp_path / "again.html").as_uri())
    assert producer.titles() == titles
    assert tab.locator(".speaker").all_inner_texts() == ["", "", "", "Ann", "Ann"]
    expect(producer.button("Restore")).to_have_count(0)


@pytest.mark.parametrize("seed", range(6))
def test_any_titles_kinds_and_times_give_the_same_chapters(producer, tab, seed):
    chance = random.Random(seed)
    count = [1, 2, 5, 30, 30, 60][seed]
    # Halves of a millisecond, whole seconds, short stories, hours, and times that go back.
    steps = [0.0005, 0.0625, 1, 9.9996, 10, 61.3, 3600, -5]
    time, spoken = chance.choice([0, 4.2]), []
    for index in range(count):
        start = None if index and chance.random() < 0.1 else time
        time = max(time + chance.choice(steps), 0)
        spoken.append(Sentence("Words.", start, time))
    result = result_of(spoken, {index: chance.choice(TITLES) for index in range(count)})
    result = with_stories(result, kind=chance.choices(KINDS, [3, 1, 1, 1], k=count))

    expected = []
    for name in CHAPTER_FORMATS:
        for only_stories in (False, True):
            with warnings.catch_warnings(record=True, action="always") as caught:
                text = configured(name, only_stories=only_stories).render(result)
            # The command goes on to name its flags.
            expected.append([text, [str(each.message).partition(" Try ")[0] for each in caught]])
    producer.open(result)
    assert tab.evaluate(READ_DIALOG, CHAPTER_FORMATS) == expected


def test_chapters_are_offered_only_with_times_and_start_as_the_command_asked(producer, tab):
    producer.open(bulletin(seconds=None))
    expect(producer.button("Chapters")).to_be_hidden()
    producer.open(programme(), only_stories=True)
    producer.press("c")
    expect(tab.get_by_label("The chapters")).to_have_value("0:00 Floods\n1:30 Budget\n")
