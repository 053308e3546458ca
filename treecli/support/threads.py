"""One pool of threads for the whole process. Kernels release the GIL, so threads run side by side.

A job runs its own parts in turn: folds in parallel do not also split their trees, and no job waits for another.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

CELLS_WORTH_THREADS = 100_000
ROWS_WORTH_THREADS = 1_000

_limit: int | None = None
_here = threading.local()


def limit_threads(jobs: int | None) -> None:
    """Use at most `jobs` threads from now on; None means one for each core."""
    global _limit
    _limit = jobs


@contextmanager
def thread_limit(jobs: int | None) -> Iterator[None]:
    """Let the calling thread spread a block's work over at most `jobs` threads. None leaves the limit as it is."""
    outer = getattr(_here, "limit", None)
    _here.limit = jobs or outer
    try:
        yield
    finally:
        _here.limit = outer


def work_alone() -> None:
    """Say that the calling thread is one of many already, and should start no others."""
    _here.alone = True


def thread_count() -> int:
    """Return how many threads the caller can spread its work over."""
    if getattr(_here, "alone", False):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return getattr(_here, "limit", None) or _limit or cores


class Job(Generic[Result]):
    """A call that the pool makes. A caller that works alone makes it at once."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        threads = thread_count()
        self._future = _pool(threads, os.getpid()).submit(function, *arguments) if threads > 1 else None
        if self._future is None:
            self._result = function(*arguments)

    def result(self) -> Result:
        return self._result if self._future is None else self._future.result()

    def cancel(self) -> bool:
        """Withdraw the call unless it has begun, and say whether it was withdrawn."""
        return self._future is not None and self._future.cancel()


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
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
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:  # After an error or an interrupt, nobody wants the rest.
        for job in running:
            job.cancel()


def by_column(function: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> Iterator[Result]:
    """Like `in_threads`. The work on a short column is nearly all Python's, so threads would only queue for the GIL."""
    return in_threads(function, columns) if rows >= ROWS_WORTH_THREADS else map(function, columns)


def threads_for(cells: int) -> int:
    return thread_count() if cells >= CELLS_WORTH_THREADS else 1


def in_parts(work: Callable[[int, int], Result], parts: int) -> list[Result]:
    """Call `work(part, parts)` for each part, side by side."""
    others = {part: Job(work, part, parts) for part in range(1, parts)}
    # The caller takes back a part that is still waiting, as the pool may be busy with long jobs.
    return [work(0, parts), *(work(part, parts) if job.cancel() else job.result() for part, job in others.items())]


def spans(count: int, parts: int) -> list[tuple[int, int]]:
    """Cut range(count) into at most `parts` even, non-empty (start, end) spans."""
    parts = min(parts, count)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


@cache
def _pool(size: int, process: int) -> "Executor":
    """A forked process has none of its parent's threads, and so gets a pool of its own."""
    from concurrent.futures import ThreadPoolExecutor  # It brings in `logging`, which small jobs do without.

    return ThreadPoolExecutor(size, initializer=work_alone)
