"""What treecli tells its user when something is wrong, or worth knowing."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
lazy import traceback

_wording: ContextVar[Callable[[str], str] | None] = ContextVar("wording", default=None)


class TreecliError(Exception):
    """A problem that the user can fix. Its message is shown without a traceback."""

    exit_status = 1


class DataError(TreecliError, ValueError):
    """Bad data, or a bad model, cuts or cost file."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        place = ", ".join(part for part in (source, line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)


class OptionError(TreecliError, ValueError):
    """An option that is unknown, out of range or at odds with another."""

    exit_status = 2


class Notice(UserWarning):
    """A decision that treecli took for the user. The command line prints it on standard error."""


def notice(message: str) -> None:
    """Warn from the line that called treecli, since Python prints that line with the message."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    own_frames = max(depth for depth, module in enumerate(modules, 1) if module.startswith("treecli."))
    warnings.warn((_wording.get() or str)(message), Notice, stacklevel=own_frames + 1)


@contextmanager
def worded(wording: Callable[[str], str]) -> Iterator[None]:
    """Reword the errors and notices of a block. Messages are written with flags, and Python users need keywords.

    The outermost block decides, since that is the interface which the user is at.
    """
    if _wording.get():
        yield
        return
    token = _wording.set(wording)
    try:
        yield
    except TreecliError as error:
        error.args = (wording(str(error)),)
        raise
    finally:
        _wording.reset(token)
