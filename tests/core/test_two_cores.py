import subprocess
import sys
from threading import Barrier, Event, Thread, current_thread, get_ident

import pytest

from storyseam.two_cores import Job, finish


def second_thread():
    """Once it has done all that was offered before."""
    begun = Event()
    job = Job(lambda: begun.set() or current_thread()).offer()
    assert begun.wait(60)
    return job()


def test_both_threads_take_jobs_and_the_results_keep_their_order():
    both, begun = Barrier(2, timeout=60), Event()

    def first():
        begun.set()
        both.wait()
        return "first", get_ident()

    def second():
        both.wait()
        return "second", get_ident()

    jobs = [Job(first).offer(), Job(second).offer()]
    assert begun.wait(60)
    names, threads = zip(*finish(jobs), strict=True)
    assert names == ("first", "second")
    assert threads[0] != threads[1] == get_ident()


def test_every_job_is_done_once_however_many_need_it():
    done = []
    shared = Job(lambda: done.append(-1) or 1)
    jobs = [Job(lambda n=n: done.append(n) or n * shared()).offer() for n in range(2000)]
    assert finish(jobs) == list(range(2000))
    assert sorted(done) == list(range(-1, 2000))


@pytest.mark.parametrize("on_the_second_thread", [True, False])
def test_an_error_reaches_the_caller(on_the_second_thread):
    go_on, failed = Event(), Event()
    _before = Job(lambda: on_the_second_thread or go_on.wait(60)).offer()
    job = Job(lambda: failed.set() or 1 / 0).offer()
    assert not on_the_second_thread or failed.wait(60)
    with pytest.raises(ZeroDivisionError):
        finish([job])
    go_on.set()


def test_ctrl_c_in_a_job_does_not_strand_the_thread_that_waits_for_it():
    needs_it, released = Event(), Event()
    waiting = Job(lambda: needs_it.set() or job() or released.set())

    def interrupted():
        if not needs_it.is_set():
            waiting.offer()
            needs_it.wait(60)
            raise KeyboardInterrupt

    job = Job(interrupted)
    with pytest.raises(KeyboardInterrupt):
        job()
    assert released.wait(60)


def test_a_job_that_nobody_holds_any_more_is_not_done():
    go_on, done = Event(), []
    _before = Job(lambda: go_on.wait(60)).offer()
    Job(lambda: done.append("dropped")).offer()
    _held = Job(lambda: done.append("held")).offer()
    go_on.set()
    second_thread()
    assert done == ["held"]


def test_each_caller_keeps_one_second_thread_which_ends_with_it():
    found = []
    caller = Thread(target=lambda: found.extend([second_thread(), second_thread()]))
    caller.start()
    caller.join()
    assert found[0] is found[1] is not second_thread()
    found[0].join(60)
    assert not found[0].is_alive()


def printed_by(program):
    opening = "import atexit, os, threading\nfrom storyseam.two_cores import Job\n"
    command = [sys.executable, "-c", opening + program]
    return subprocess.check_output(command, text=True, timeout=120).split()


def test_after_a_fork_both_processes_get_a_second_thread():
    program = """
def is_shared():
    done = threading.Event()
    job = Job(done.set).offer()
    return done.wait(30)
is_shared()
if os.fork():
    os.wait()
print(threading.active_count(), is_shared(), flush=True)
"""
    assert printed_by(program) == ["1", "True", "1", "True"]


def test_a_job_is_still_done_while_python_exits():
    assert printed_by("atexit.register(lambda: print(Job(lambda: 7).offer()()))") == ["7"]
