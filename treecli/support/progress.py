"""Long work reports how far it is. The command line shows that on a terminal; elsewhere nobody listens."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from treecli.support.threads import works_alone


class Task:
    def __init__(self, description: str, total: float | None) -> None:
        self.description = description
        self.total = total
        self.done = 0.0

    def advance(self, amount: float = 1) -> None:
        self.done += amount


# The tasks under way, outermost first.
running: list[Task] = []
# Called when the last one ends, before any result is printed.
when_finished: list[Callable[[], None]] = []


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Task]:
    """Announce some work. What a job of the pool starts is part of a task that is already shown, and stays silent."""
    started = Task(description, total)
    shown = running if threading.current_thread() is threading.main_thread() and not works_alone() else []
    shown.append(started)
    try:
        yield started
    finally:
        shown.remove(started)
        if shown is running and not running:
            for listener in when_finished:
                listener()
