import threading

import pytest

from treecli.support.threads import in_parts, in_threads, limit_threads, thread_count, thread_limit


@pytest.fixture(params=[1, 2, 5])
def jobs(request):
    limit_threads(request.param)
    yield request.param
    limit_threads(None)


def test_results_keep_their_order_on_no_more_threads_than_allowed(jobs):
    results = list(in_threads(lambda item: (sum(range(item * 500)), threading.get_ident(), thread_count()), range(200)))
    totals, threads, nested = zip(*results, strict=True)
    assert list(totals) == [sum(range(item * 500)) for item in range(200)]
    assert (len(set(threads)) <= jobs, set(nested), thread_count()) == (True, {1}, jobs)
    assert in_parts(lambda part, parts: (part, parts), jobs) == [(part, jobs) for part in range(jobs)]


def test_an_error_comes_after_the_results_before_it(jobs):
    results = []
    with pytest.raises(ZeroDivisionError):
        results.extend(in_threads(lambda item: 12 // (4 - item), range(20)))
    assert (results, thread_count()) == ([3, 4, 6, 12], jobs)


def test_the_caller_works_while_it_waits():
    """The first two jobs can end only together, and a pool for two threads has just one of its own."""
    both = threading.Barrier(2, timeout=20)
    with thread_limit(2):
        assert sorted(in_threads(lambda item: both.wait() if item < 2 else item, range(4))) == [0, 1, 2, 3]
