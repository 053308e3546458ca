"""One pool of threads for the whole process. Kernels release the GIL, so threads run side by side.

A job runs its own parts in turn: folds in parallel do not also split their trees, and no job waits for another.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from typing import Any
lazy from concurrent.futures import Executor, ThreadPoolExecutor

CELLS_WORTH_THREADS = 100_000
ROWS_WORTH_THREADS = 1_000


class _Thread(threading.local):
    """How far the calling thread may spread its work."""

    limit: int | None = None
    alone = False


_here = _Thread()


def limit_threads(jobs: int | None) -> None:
    """Let the calling thread spread its work over at most `jobs` threads; None means one for each core."""
    _here.limit = jobs


def work_alone() -> None:
    """Say that the calling thread is one of many already, and should start no others."""
    _here.alone = True


@contextmanager
def thread_limit(jobs: int | None = None) -> Iterator[None]:
    """Limit the threads for a block, unless `jobs` is None. Whatever the block itself sets also ends with it."""
    outer = _here.limit, _here.alone
    limit_threads(jobs or _here.limit)
    try:
        yield
    finally:
        _here.limit, _here.alone = outer


def works_alone() -> bool:
    return _here.alone


def thread_count() -> int:
    """Return how many threads the caller can spread its work over."""
    if works_alone():
        return 1
    return _here.limit or os.process_cpu_count() or 1


class Job[Result]:
    """A call that the pool makes, unless the caller gets to it first. A caller that works alone makes it at once."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        threads = thread_count()
        self._calls = [partial(function, *arguments)]  # It is taken out to be made, so its arguments are soon freed.
        self._error: Exception | None = None
        self._future = _pool(threads - 1, os.getpid()).submit(self._make) if threads > 1 else None
        if self._future is None:
            self._result = self._calls.pop()()

    def result(self, others: Iterable[Job[Any]] = ()) -> Result:
        """The caller is one of the threads. While the pool is busy with this job, it takes on some of the `others`."""
        for job in chain([self], others):
            if self._future is None or self._future.done():
                break
            if job.cancel():
                job._make_here()
        if self._future is not None:
            self._future.result()
        if self._error is not None:
            raise self._error
        return self._result

    def cancel(self) -> bool:
        """Withdraw the call unless it has begun, and say whether it was withdrawn."""
        return self._future is not None and self._future.cancel()

    def _make_here(self) -> None:
        self._future = None
        with thread_limit():
            work_alone()
            self._make()

    def _make(self) -> None:
        try:
            self._result = self._calls.pop()()
        except Exception as error:  # It is raised in its turn, after the results before it.
            self._error = error


def in_threads[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Work like `map`, and in the same order. Only a few items are taken ahead, so memory stays level."""
    items, ahead = iter(items), 3 * (thread_count() - 1)
    first = list(islice(items, ahead))
    alone, items = len(first) < 2, chain(iter(first), items)
    del first  # Otherwise its items would be held to the end.
    if alone:  # There is nothing to do side by side.
        yield from map(function, items)
        return
    running: deque[Job[Result]] = deque()
    try:
        for item in items:
            running.append(Job(function, item))
            if len(running) > ahead:
                yield running.popleft().result(running)
        while running:
            yield running.popleft().result(running)
    finally:  # After an error or an interrupt, nobody wants the rest.
        for job in running:
            job.cancel()


def by_column[Item, Result](function: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> Iterator[Result]:
    """Like `in_threads`. The work on a short column is nearly all Python's, so threads would only queue for the GIL."""
    return in_threads(function, columns) if rows >= ROWS_WORTH_THREADS else map(function, columns)


def threads_for(cells: int) -> int:
    return thread_count() if cells >= CELLS_WORTH_THREADS else 1


def in_parts[Result](work: Callable[[int, int], Result], parts: int) -> list[Result]:
    """Call `work(part, parts)` for each part, side by side."""
    others = [Job(work, part, parts) for part in range(1, parts)]
    return [work(0, parts), *(job.result(others) for job in others)]


def spans(count: int, parts: int) -> list[tuple[int, int]]:
    """Cut range(count) into at most `parts` even, non-empty (start, end) spans."""
    parts = min(parts, count)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


@cache
def _pool(size: int, process: int) -> Executor:
    """A forked process has none of its parent's threads, and so gets a pool of its own."""
    return ThreadPoolExecutor(size, initializer=work_alone)
