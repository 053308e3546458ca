"""One pool of threads for the whole process. Kernels release the GIL, so threads run side by side.

The thread that hands out work does its share. A job runs its own parts in turn: folds in parallel do not also
split their trees.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import chain, islice
from queue import Empty, SimpleQueue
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


def _is_alone() -> bool:
    return getattr(_here, "alone", False)


def thread_count() -> int:
    """How many threads the caller can spread its work over."""
    if _is_alone():
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return getattr(_here, "limit", None) or _limit or cores


class Job(Generic[Result]):
    """A call for whichever thread is free first. `concurrent.futures` would add a tenth to the command's start-up."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._calls = [partial(function, *arguments)]  # whoever takes it out runs it
        self._error: BaseException | None = None
        self._done = threading.Event()
        if thread_count() == 1:
            self._result = self._calls.pop()()
            self._done.set()
        else:
            self._queue = _pool(thread_count() - 1, os.getpid())
            self._queue.put(self)

    def result(self, helping: bool = True) -> Result:
        """The caller runs the job if nobody has begun it and, if `helping`, runs later ones while it waits."""
        self._run()
        with suppress(Empty):
            while helping and not self._done.is_set():
                self._queue.get_nowait()._run()
        self._done.wait()
        if self._error:
            raise self._error
        return self._result

    def _run(self) -> None:
        try:
            call = self._calls.pop()
        except IndexError:
            return
        was_alone = _is_alone()
        _here.alone = True
        try:
            self._result = call()
        except BaseException as error:
            self._error = error
            if not isinstance(error, Exception) and threading.current_thread() is threading.main_thread():
                raise  # an interrupt cannot wait its turn
        finally:
            _here.alone = was_alone
            self._done.set()


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, and in the same order. Only a few items are taken ahead, so memory stays level."""
    items, ahead = iter(items), 3 * (thread_count() - 1)
    first = list(islice(items, ahead))
    alone, items = len(first) < 2, chain(iter(first), items)
    del first  # or its items would be held to the end
    if alone:  # nothing to do side by side
        yield from map(function, items)
        return
    running: deque[Job[Result]] = deque()
    for item in items:
        running.append(Job(function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def threads_for(cells: int) -> int:
    return thread_count() if cells >= CELLS_WORTH_THREADS else 1


def in_parts(work: Callable[[int, int], Result], parts: int) -> list[Result]:
    """Call `work(part, parts)` for each part, side by side."""
    others = [Job(work, part, parts) for part in range(1, parts)]
    return [work(0, parts), *(job.result(helping=False) for job in others)]


def spans(count: int, parts: int) -> list[tuple[int, int]]:
    """Cut range(count) into at most `parts` even, non-empty (start, end) spans."""
    parts = min(parts, count)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


@cache
def _pool(size: int, process: int) -> SimpleQueue[Job[Any]]:
    """The queue that `size` threads serve. A forked process has none of its parent's threads, and starts its own."""
    jobs: SimpleQueue[Job[Any]] = SimpleQueue()

    def serve() -> None:
        while True:
            jobs.get()._run()

    for _ in range(size):
        threading.Thread(target=serve, daemon=True).start()
    return jobs
