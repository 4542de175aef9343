"""A Dask scheduler and two worker processes on loopback, until Ctrl-C or SIGTERM.

python examples/dask_cluster.py [PORT]
"""

import logging
import signal
import sys
import threading

from distributed import LocalCluster

if __name__ == "__main__":
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=int(sys.argv[1]) if sys.argv[1:] else 8786,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=logging.ERROR,
    ) as cluster:
        print(f"--runner=DaskRunner --dask_client_address={cluster.scheduler_address}", flush=True)
        stop.wait()
