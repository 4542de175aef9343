"""What a file does not state can be given at every door, and a string is read as a file is."""

import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import storyseam
from storyseam import formats
from storyseam.cli import main
from tests.formats.samples import SAMPLES, SENTENCES, texts

ROWS = [(100 * n, 100 * n + 90, f"Line {n}.", "ab"[n // 10]) for n in range(20)]
HUNDREDTHS = "start,end,text,story\n" + "".join("{},{},{},{}\n".format(*row) for row in ROWS)


@pytest.fixture(scope="module")
def segmenter():
    return storyseam.load()


def test_the_unit_of_time_in_python_and_in_the_commands(tmp_path):
    (path := tmp_path / "show.csv").write_text(HUNDREDTHS)
    assert storyseam.read(path, time_unit="cs").sentences[-1].end == 19.9
    for command in (["segment", "--format", "json"], ["evaluate", "--format", "json"]):
        refused = CliRunner().invoke(main, [*command, str(path)])
        assert (refused.exit_code, "--time-unit" in refused.stderr) == (2, True)
        done = CliRunner().invoke(main, [*command, str(path), "--time-unit", "cs"])
        assert (done.exit_code, bool(json.loads(done.stdout))) == (0, True)


@pytest.mark.parametrize("options", [{"time_unit": "min"}, {"frame_rate": float("nan")}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(storyseam.InputError, match=r"Choose from s, cs|from 1 to 1000"):
        storyseam.read("show.csv", **options)


@pytest.mark.parametrize("name", ["voices.vtt", "show.srt", "whisperx.json", "console.txt"])
def test_a_string_of_captions_is_read_as_captions(name, segmenter):
    result = segmenter.segment("\ufeff" + SAMPLES[name][1].replace("\n", "\r\n"))
    assert (texts(result), result.stories[0].start) == (SENTENCES, 1.0)


def test_offsets_slice_the_string_that_was_given(segmenter):
    text = "Rain fell.\r\n\r\nIt stopped at 10:30."
    assert [text[slice(*s.offsets)] for s in segmenter.segment(text).sentences] == text.split(
        "\r\n\r\n"
    )


def test_a_string_in_an_unknown_format_is_refused_or_warned_of(segmenter):
    with pytest.raises(storyseam.InputError, match=r"full of time stamps.*storyseam\.read"):
        segmenter.segment("{10}{50}Rain fell.\n" * 5)
    with pytest.warns(UserWarning, match="repeat the line before"):
        segmenter.segment("The rain fell all night long.\n" * 9)


def test_a_closed_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", closed := io.StringIO())
    closed.close()
    with pytest.raises(storyseam.InputError, match="stdin: it is closed"):
        formats.read_all("-")


def test_a_library_is_imported_only_when_its_format_is_met():
    program = f"""
import sys
from storyseam import formats
formats.parse({SAMPLES["show.srt"][1].encode()!r}, "a")
print(sorted(sys.modules.keys() & {{"ftfy", "pysubs2", "ttconv"}}))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
