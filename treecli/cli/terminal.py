"""Standard output for results; standard error for notices, errors and, on a terminal, progress."""

import sys
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import Any

lazy from rich.console import Console
lazy from rich.progress_bar import ProgressBar

from treecli.render.screen import Screen
from treecli.support import progress
from treecli.support.errors import Notice, worded
from treecli.support.files import discard, until_reader_leaves
from treecli.support.text import printable

PATIENCE = 0.5  # seconds before progress is shown


def emit(lines: Iterable[str]) -> None:
    with until_reader_leaves():
        for chunk in batched(lines, 2048, strict=False):
            sys.stdout.write("\n".join(chunk) + "\n")


def screen() -> Screen:
    return Screen(sys.stdout.isatty())


def be_quiet() -> None:
    """Give no notices and show no progress for the rest of this command. Errors are still printed."""
    warnings.simplefilter("ignore", Notice)
    hide_progress()


def hide_progress() -> None:
    """For a command that streams its results to the same terminal."""
    _status.hidden = True


def complain(message: str, hint: str = "", command: str | None = None) -> None:
    """Print an error, and perhaps a guess at its cause and the command to try instead."""
    _say("Error", message)
    if hint:
        _say("Hint", hint)
    if command:
        _say("Try", command)


@contextmanager
def attended() -> Iterator[None]:
    """Print notices as they come, and show progress."""

    def show_notice(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in said:
            said.add(str(message))
            _say("Notice", str(message))

    said: set[str] = set()
    if sys.stderr.isatty():
        progress.when_finished.append(_status.clear)
        threading.Thread(target=_status.keep_showing, daemon=True).start()
    with warnings.catch_warnings(), worded(str):
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", Notice)
        warnings.showwarning = show_notice
        yield


def _say(kind: str, message: str) -> None:
    with _status.lock:
        _status.clear()
        tell(f"{kind}: {printable(message)}\n")


def tell(text: str) -> None:
    """Write to standard error. The work goes on even if nobody can be told about it."""
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


class StatusLine:
    """One line for the outermost task. The cursor is never hidden, so there is nothing to undo after a kill."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.shown = self.hidden = False

    def clear(self) -> None:
        with self.lock:
            if self.shown:
                tell("\r\x1b[K")
            self.shown = False

    def keep_showing(self) -> None:
        started = time.monotonic()
        time.sleep(PATIENCE)
        console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        while not (console.is_dumb_terminal or self.hidden):
            with self.lock:
                for task in progress.running[:1]:
                    with console.capture() as captured:
                        words = printable(task.description)[: console.width // 2]
                        console.print(words, end=" ")
                        console.print(ProgressBar(task.total, task.done, max(console.width // 2 - 16, 1)), end=" ")
                        share = f"{min(task.done / task.total, 1):.0%} " if task.total else ""
                        console.print(f"{share}{time.monotonic() - started:.0f} s", end="")
                    self.shown = True
                    tell(f"\r{captured.get()}\x1b[K")
            time.sleep(0.1)


_status = StatusLine()
