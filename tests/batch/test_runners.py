"""A real Dask cluster, and what other runners are given."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from apache_beam.options.pipeline_options import SetupOptions

from storyseam.beam_options import pipeline_options
from storyseam.components.data.beam import pipeline
from storyseam.errors import InputError
from tests.batch.archives import EXAMPLES, batch, contents, start_batch
from tests.shared_data import REPOSITORY


@pytest.fixture(scope="module")
def cluster():
    """The process that `make dask` starts, and the options that it prints."""
    command = [sys.executable, EXAMPLES / "dask_cluster.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield psutil.Process(process.pid), process.stdout.readline().split()
        finally:
            process.terminate()


def test_beams_local_runner_gives_the_same_output(bulletins, tmp_path):
    for name, flags in (("plain", []), ("beam", ["--runner=FnApiRunner"])):
        assert batch(bulletins, "-o", tmp_path / name, *flags).exit_code == 0
    assert contents(tmp_path / "beam") == contents(tmp_path / "plain")


def test_dask_gives_the_local_output(cluster, many, expected, tmp_path):
    process, flags = cluster
    printed, _ = start_batch(many, "-o", tmp_path, *flags).communicate()
    assert "Results: 50. Rejects: 1." in printed
    assert contents(tmp_path) == expected
    members = {member.pid for member in (process, *process.children())}
    sockets = (s for s in psutil.net_connections() if s.pid in members)
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def worker_at_work(process, output):
    """One that has a file half written."""
    for worker in process.children():
        with suppress(psutil.NoSuchProcess):
            if any(
                file.path.startswith(f"{output}/_state/work/.storyseam")
                for file in worker.open_files()
            ):
                return worker
    return None


def test_dask_gives_it_too_when_a_worker_is_killed(cluster, many, expected, tmp_path):
    process, flags = cluster
    with start_batch(many, "-o", tmp_path, *flags) as running:
        while not (
            any(tmp_path.glob("results/*")) and (worker := worker_at_work(process, tmp_path))
        ):
            assert running.poll() is None, running.stdout.read()
            time.sleep(0.005)
        worker.kill()
        printed = running.stdout.read()
    assert running.returncode == 0, printed
    assert contents(tmp_path) == expected


def test_the_training_stages_refuse_dask():
    with pytest.raises(InputError, match="wrong results"), pipeline(["--runner=DaskRunner"]):
        pass


@pytest.mark.parametrize("runner", ["FlinkRunner", "SparkRunner", "PortableRunner"])
def test_a_remote_runner_gets_its_options_and_the_package(runner):
    options = pipeline_options([f"--runner={runner}", "--known_to_the_job_server=1"])
    assert options.get_all_options(retain_unknown_options=True)["known_to_the_job_server"] == "1"
    assert options.view_as(SetupOptions).setup_file == str(REPOSITORY / "setup.py")
