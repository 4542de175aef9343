from threading import Barrier, Event, get_ident

import pytest

from storyseam.serving.local.two_cores import TwoCores


def test_both_threads_take_jobs_and_the_results_keep_their_order():
    both, begun = Barrier(2, timeout=60), Event()

    def first():
        begun.set()
        both.wait()
        return "first", get_ident()

    def second():
        both.wait()
        return "second", get_ident()

    finish = TwoCores().begin([first, second])
    assert begun.wait(60)
    names, threads = zip(*finish(), strict=True)
    assert names == ("first", "second")
    assert threads[0] != threads[1] == get_ident()


def test_every_job_is_done_once():
    done = []
    jobs = [lambda number=number: done.append(number) or number for number in range(2000)]
    assert TwoCores().begin(jobs)() == sorted(done) == list(range(2000))


@pytest.mark.parametrize("on_the_second_thread", [True, False])
def test_an_error_reaches_the_caller(on_the_second_thread):
    cores, go_on, failed = TwoCores(), Event(), Event()
    if not on_the_second_thread:
        cores.begin([lambda: go_on.wait(60)])
    finish = cores.begin([lambda: failed.set() or 1 / 0])
    assert not on_the_second_thread or failed.wait(60)
    with pytest.raises(ZeroDivisionError):
        finish()
    go_on.set()


def test_jobs_that_have_not_begun_end_with_their_owner():
    class Owner:
        pass

    cores, owner, go_on, late = TwoCores(), Owner(), Event(), Event()
    cores.begin([lambda: go_on.wait(60), late.set])
    cores.end_with(owner)
    del owner
    go_on.set()
    assert not late.wait(0.2)
