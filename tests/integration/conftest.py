"""Real services on loopback, and the local results to compare with."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from tests.batch.conftest import expected, many  # noqa: F401
from tests.serving.harness import free_port


@contextmanager
def service(command, port, folder, **variables):
    if not shutil.which(command[0]):
        pytest.fail(f"{command[0]} is not installed. docs/beam.md says what these tests need.")
    with (
        (folder / f"{port}.log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=log, stderr=log
        ) as process,
    ):
        try:
            while True:
                assert process.poll() is None, (folder / f"{port}.log").read_text()
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    """A client of MinIO, which has the bucket ``news``. The environment leads all others to it."""
    import boto3

    port, folder = free_port(), tmp_path_factory.mktemp("minio")
    user, password = "storyseam", "only-for-this-test"
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": user,
        "AWS_SECRET_ACCESS_KEY": password,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    command = [os.environ.get("MINIO", "minio"), "server", f"--address=127.0.0.1:{port}"]
    command += [f"--certs-dir={folder}/certs", "data"]
    settings = {"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password}
    settings |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off"}
    with service(command, port, folder, **settings), pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        client = boto3.session.Session().client("s3")
        client.create_bucket(Bucket="news")
        yield client


class Cluster(NamedTuple):
    flags: list[str]
    jobs: str
    workers: subprocess.Popen


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, s3):
    """A job server and an external pool of workers, the route that Flink and Spark take."""
    jobs, pool, folder = free_port(), free_port(), tmp_path_factory.mktemp("cluster")
    python = [sys.executable, "-m"]
    job_server = [
        *python,
        "apache_beam.runners.portability.local_job_service_main",
        f"--port={jobs}",
    ]
    worker_pool = [*python, "apache_beam.runners.worker.worker_pool_main", f"--service_port={pool}"]
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"  # noqa: PTH120
    with (
        service(job_server, jobs, folder),
        service(worker_pool, pool, folder, PATH=path) as workers,
    ):
        flags = ["--runner=PortableRunner", f"--job_endpoint=localhost:{jobs}"]
        flags += ["--environment_type=EXTERNAL", f"--environment_config=localhost:{pool}"]
        yield Cluster(flags, f"localhost:{jobs}", workers)


@pytest.fixture(scope="session")
def local_run(tmp_path_factory):
    from tests.pipeline.runs import run

    return run(tmp_path_factory.mktemp("local") / "root")
