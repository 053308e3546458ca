"""One pool of threads for the whole process. Kernels release the GIL, so threads run side by side.

Work that is already on a pool thread runs its own parts in turn: folds in parallel do not also split their trees.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CELLS_WORTH_THREADS = 100_000

_limit: int | None = None
_here = threading.local()


def limit_threads(jobs: int | None) -> None:
    """Use at most `jobs` threads from now on; None means one for each core."""
    global _limit
    _limit = jobs


def work_alone() -> None:
    """Say that the calling thread is one of many already, and should start no others."""
    _here.in_pool = True


def thread_count() -> int:
    """How many threads the caller can spread its work over."""
    if getattr(_here, "in_pool", False):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _limit or cores


class Job(Generic[Result]):
    """A call that starts on the pool at once. `concurrent.futures` would add a tenth to the command's start-up."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._call: Callable[[], Result] | None = lambda: function(*arguments)
        self._error: BaseException | None = None
        self._done = threading.Event()
        if thread_count() == 1:
            self._result = function(*arguments)
            self._call = None
            self._done.set()
        else:
            _pool(thread_count(), os.getpid()).put(self)

    def result(self) -> Result:
        self._done.wait()
        if self._error:
            raise self._error
        return self._result

    def _run(self) -> None:
        try:
            assert self._call
            self._result = self._call()
        except BaseException as error:
            self._error = error
        self._call = None  # frees the arguments
        self._done.set()


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, and in the same order. Only a few items are taken ahead, so memory stays level."""
    ahead = 2 * (thread_count() - 1)
    running: deque[Job[Result]] = deque()
    for item in items:
        running.append(Job(function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def threads_for(cells: int) -> int:
    return thread_count() if cells >= CELLS_WORTH_THREADS else 1


def in_parts(work: Callable[[int, int], object], parts: int) -> None:
    """Call `work(part, parts)` for each part, side by side."""
    if parts == 1:
        work(0, 1)
        return
    for job in [Job(work, part, parts) for part in range(parts)]:
        job.result()


def spans(count: int, parts: int) -> list[tuple[int, int]]:
    """Cut range(count) into at most `parts` even, non-empty (start, end) spans."""
    parts = min(parts, count)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


@cache
def _pool(size: int, process: int) -> SimpleQueue[Job[Any]]:
    """The queue that `size` threads serve. A forked process has none of its parent's threads, and starts its own."""
    jobs: SimpleQueue[Job[Any]] = SimpleQueue()

    def serve() -> None:
        work_alone()
        while True:
            jobs.get()._run()

    for _ in range(size):
        threading.Thread(target=serve, daemon=True).start()
    return jobs
