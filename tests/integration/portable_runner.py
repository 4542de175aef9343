"""Jobs on Beam's PortableRunner. Too slow for CI: `make integration`."""

import re
import signal
import subprocess
import sys

import grpc
import pyarrow.parquet as pq
from apache_beam.portability.api import beam_job_api_pb2, beam_job_api_pb2_grpc

from storyseam import storage
from tests.batch.archives import EXAMPLES, batch, contents, results


def test_batch_gives_the_local_output(cluster, many, expected, tmp_path):
    done = batch(many, "-o", tmp_path, *cluster.flags)
    assert done.exit_code == 0, done.output
    assert contents(tmp_path) == expected
    assert len(set(re.findall(r"Beam job (\S+): running", done.stderr))) == 2


def test_batch_gives_it_into_a_bucket_too(cluster, tmp_path):
    for output, flags in ((tmp_path / "local", []), ("s3://news/portable", cluster.flags)):
        done = batch(EXAMPLES / "corpus", "-o", output, *flags)
        assert done.exit_code == 0, done.output
    storage.copy_tree("s3://news/portable", str(tmp_path / "copy"))
    assert results(tmp_path / "copy") == results(tmp_path / "local") != []


def test_a_users_own_job_gives_the_local_output(cluster, tmp_path):
    tables = []
    for name, flags in (("local", ["--runner=FnApiRunner"]), ("portable", cluster.flags)):
        job = [sys.executable, EXAMPLES / "beam_job.py", f"{EXAMPLES}/programme.*", tmp_path / name]
        subprocess.run([*job, *flags], check=True)
        rows = pq.read_table([*(tmp_path / name).glob("stories*")]).to_pylist()
        tables.append(sorted(tuple(row.values()) for row in rows))
    assert tables[0] == tables[1] != []


def test_run_gives_the_local_model(cluster, local_run, tmp_path):
    from tests.pipeline.runs import run  # The other tests need not wait for TensorFlow.

    report = run(tmp_path / "root", beam=cluster.flags)
    assert (report["version"], report["scores"]) == (1, local_run["scores"])


def test_ctrl_c_cancels_the_job(cluster, many, tmp_path):
    command = [sys.executable, "-m", "storyseam", "batch", many, "-o", tmp_path, *cluster.flags]
    cluster.workers.send_signal(signal.SIGSTOP)  # So the job cannot end first.
    try:
        with subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            job = re.fullmatch(r"Beam job (\S+): running\n", process.stderr.readline())[1]
            process.send_signal(signal.SIGINT)
            assert process.stderr.read() == f"Beam job {job}: cancelled\n"
        assert process.returncode == 130
        with grpc.insecure_channel(cluster.jobs) as channel:
            request = beam_job_api_pb2.GetJobStateRequest(job_id=job)
            state = beam_job_api_pb2_grpc.JobServiceStub(channel).GetState(request).state
        assert state == beam_job_api_pb2.JobState.CANCELLED
    finally:
        cluster.workers.send_signal(signal.SIGCONT)
