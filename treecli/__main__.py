"""The entry point: how the process starts and ends."""

import gc
import os
import signal
import sys
from contextlib import suppress


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, and its threads take time to start
    gc.set_threshold(200_000)  # importing makes many objects and no garbage
    from treecli.cli.main import main
    from treecli.support.memory import reuse_buffers

    reuse_buffers()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # unwind, so that no partial file is left
    sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    status = main()
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # without waiting for threads inside kernels, or for the interpreter to take itself apart


if __name__ == "__main__":
    run()
