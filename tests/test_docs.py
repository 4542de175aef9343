"""The docs' examples run, in a folder that has the files they name, and their links hold."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import storyseam
from storyseam.cli import main
from storyseam.components.artifacts import Weights
from storyseam.pipelines.config import read_tree
from storyseam.pipelines.run import run_pipeline
from tests.pipeline import runs
from tests.shared_data import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
#: Each of these needs something of the reader's own: a corpus, a server or a token.
NOT_RUNNABLE = ("../shared", "runs/", "example.org")
#: The other pages use the run that this one makes.
PAGES.sort(key=lambda page: page.name != "pipeline.md")
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{index}")
    for page in PAGES
    for index, (language, code) in enumerate(
        re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S)
    )
    if (language == "python" or code.startswith("storyseam"))
    and not any(sign in code for sign in NOT_RUNNABLE)
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    shutil.copytree(REPOSITORY / "examples", folder / "examples")
    shutil.copy(folder / "examples/programme.vtt", folder / "show.vtt")
    sentences = storyseam.read(folder / "show.vtt").sentences
    segments = [{"start": s.start, "end": s.end, "text": s.text} for s in sentences]
    (folder / "show.json").write_text(json.dumps({"segments": segments}))
    (folder / "show.mp3").touch()
    labelled, *_ = (folder / "examples/corpus/test.jsonl").read_text().splitlines()
    (folder / "show.corrected.jsonl").write_text(labelled + "\n")
    if shutil.which("ffmpeg"):
        silence = f"anullsrc=r=8000:cl=mono:d={sentences[-1].end}"
        subprocess.run(["ffmpeg", "-f", "lavfi", "-i", silence, folder / "show.m4a"], check=True)
    return folder


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_the_example_runs(folder, language, code):
    if "ffmpeg " in code and not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = ["bash", "-e", "-o", "pipefail"] if language == "sh" else [sys.executable]
    ran = subprocess.run(
        [*shell, "-c", code],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr


def test_the_starter_config_fine_tunes_and_reports_before_and_after(folder, monkeypatch):
    """After the examples, every stage of this run is reused."""
    monkeypatch.chdir(folder)
    CliRunner().invoke(main, ["init", "news"])
    report = run_pipeline(read_tree("news/config.yaml", ["bundle=bundle"]), "config.yaml")
    before, *after = runs.artifact(report, "train", Weights).history()
    assert before["epoch"] == 0
    assert min(figures["val_loss"] for figures in after) < before["val_loss"] < 0.4
    for scores in (report["scores_before"], report["scores"]):
        assert scores["test"]["sample"]["f1"] > 0.7
    stored = {path.name for path in (folder / "bundle/fast-tuned/stories").iterdir()}
    graphs = ("tables", "measures", "wording", "network")
    assert stored == {"model.json", "weights.npz", *(f"{g}.onnx" for g in graphs)}


def test_the_readme_shows_what_the_command_prints():
    console = re.search(r"```console\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.S)[1]
    news, podcast = re.findall(r"^\$ (.*?)\n(.*?)(?=^\$|\Z)", console, re.S | re.M)
    for command, shown in (news, podcast):
        printed = subprocess.check_output(
            [sys.executable, "-m", *command.split()], cwd=REPOSITORY, text=True
        )
        assert printed.strip() == shown.strip()


def test_the_examples_list_of_headlines_is_one_opening():
    result = storyseam.load().segment(storyseam.read(REPOSITORY / "examples/programme.vtt"))
    assert [story.kind for story in result.stories] == ["opening", *["story"] * 7, "closing"]
    assert result.text(result.stories[0]).endswith("left its footprints on the beach.")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
