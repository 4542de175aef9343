from threading import Barrier, Event, get_ident

import pytest

from storyseam.serving.local.two_cores import Job, TwoCores, finish


def test_both_threads_take_jobs_and_the_results_keep_their_order():
    cores, both, begun = TwoCores(), Barrier(2, timeout=60), Event()

    def first():
        begun.set()
        both.wait()
        return "first", get_ident()

    def second():
        both.wait()
        return "second", get_ident()

    jobs = [cores.begin(first), cores.begin(second)]
    assert begun.wait(60)
    names, threads = zip(*finish(jobs), strict=True)
    assert names == ("first", "second")
    assert threads[0] != threads[1] == get_ident()


def test_every_job_is_done_once_however_many_need_it():
    cores, done = TwoCores(), []
    shared = Job(lambda: done.append(-1) or 1)
    jobs = [cores.begin(lambda n=n: done.append(n) or n * shared()) for n in range(2000)]
    assert finish(jobs) == list(range(2000))
    assert sorted(done) == list(range(-1, 2000))


@pytest.mark.parametrize("on_the_second_thread", [True, False])
def test_an_error_reaches_the_caller(on_the_second_thread):
    cores, go_on, failed = TwoCores(), Event(), Event()
    if not on_the_second_thread:
        cores.begin(lambda: go_on.wait(60))
    job = cores.begin(lambda: failed.set() or 1 / 0)
    assert not on_the_second_thread or failed.wait(60)
    with pytest.raises(ZeroDivisionError):
        finish([job])
    go_on.set()


def test_ctrl_c_in_a_job_does_not_strand_the_thread_that_waits_for_it():
    cores, needs_it, released = TwoCores(), Event(), Event()

    def interrupted():
        if not needs_it.is_set():
            cores.begin(lambda: needs_it.set() or job() or released.set())
            needs_it.wait(60)
            raise KeyboardInterrupt

    job = Job(interrupted)
    with pytest.raises(KeyboardInterrupt):
        job()
    assert released.wait(60)


def test_jobs_that_have_not_begun_end_with_their_owner():
    class Owner:
        pass

    cores, owner, go_on, late = TwoCores(), Owner(), Event(), Event()
    cores.begin(lambda: go_on.wait(60))
    cores.begin(late.set)
    cores.end_with(owner)
    del owner
    go_on.set()
    assert not late.wait(0.2)
