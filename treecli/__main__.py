"""The entry point: how the process starts and ends."""

import gc
import os
import sys
from contextlib import suppress

lazy from treecli.cli.main import main
lazy from treecli.support.memory import reuse_buffers
lazy from treecli.support.signals import stop_on_signals


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # It is not used, and its threads take time to start.
    gc.set_threshold(200_000)  # Importing makes many objects and no garbage.
    try:
        _open_standard_streams()
        reuse_buffers()
        stop_on_signals()
        status = main()
    except KeyboardInterrupt:
        status = 130
    except SystemExit as stop:
        status = int(stop.code or 0)
    with suppress(OSError, KeyboardInterrupt, SystemExit):  # After a success, nothing is left to flush.
        sys.stdout.flush()
    os._exit(status)  # This waits neither for threads inside kernels nor for the interpreter to take itself apart.


def _open_standard_streams() -> None:
    """Fill the place of a closed stream, which the next file to be opened would otherwise take."""
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    if sys.stdout is None:
        os.open(os.devnull, os.O_RDONLY)  # Printing a result must then fail.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", errors="backslashreplace")  # noqa: SIM115
    # It is always buffered: under PYTHONUNBUFFERED, Python's own stream drops whatever a short write leaves over.
    sys.stdout = open(1, "w", encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115


if __name__ == "__main__":
    run()
