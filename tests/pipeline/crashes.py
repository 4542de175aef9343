"""Stop a run in every stage in turn. It takes minutes, so `make pipeline-faults` runs it."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from mlflow import MlflowClient

from tests.pipeline import runs


@pytest.fixture
def stages(report):
    return [stage["stage"] for stage in report["stages"]]


def assert_it_ends_as_a_clean_run_does(root, clean):
    output, _ = runs.start(root).communicate()
    assert "Pushed version 1" in output
    assert "warning" not in output
    assert [path.name for path in (root / "serving/stories").iterdir()] == ["1"]
    report = json.loads((root / "serving/stories/1/assets.extra/lineage.json").read_text())
    assert runs.ran(report) == []
    for split, scores in clean["scores"].items():
        assert report["scores"][split]["corpus"] == pytest.approx(scores["corpus"], abs=1e-3)
    logged = MlflowClient(f"sqlite:///{root}/mlflow.db").get_run(report["mlflow_run"])
    assert logged.info.status == "FINISHED"


def kill_once_it_writes(root, pattern):
    with runs.start(root) as process:
        while not any(root.glob(pattern)):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.002)
        process.kill()


def test_a_run_that_is_killed_in_every_stage(report, stages, tmp_path):
    root = tmp_path / "root"
    writes = [f"artifacts/{stage}/*/*" for stage in stages]
    for pattern in (".mlflow-*/*-journal", *writes, "serving/stories/staging"):
        kill_once_it_writes(root, pattern)
    assert_it_ends_as_a_clean_run_does(root, report)


def test_a_disk_that_fills_in_every_stage(report, stages):
    disk = Path(os.environ["SMALL_DISK"])
    assert shutil.disk_usage(disk).total < 2**30
    root, filler, unclear = disk / "root", disk / "filler", {}
    for moment in (*(f"{stage}: running" for stage in stages), "gate: "):
        with runs.start(root) as process:
            runs.read_until(process, moment)
            process.send_signal(signal.SIGSTOP)
            filler.write_bytes(bytes(shutil.disk_usage(disk).free))
            process.send_signal(signal.SIGCONT)
            output = process.stdout.read()
        filler.unlink()
        told = "No space left" in output.splitlines()[-1] and "Traceback" not in output
        if process.returncode != 2 or not told:
            unclear[moment] = output
    assert not unclear, "\n".join(unclear.values())
    assert_it_ends_as_a_clean_run_does(root, report)
