"""Stopping promptly, and with no partial file left, on Ctrl-C, `kill` or the loss of the terminal."""

import os
import signal
import sys
import threading
import time

from treecli.support.files import remove_partial_files

GRACE_SECONDS = 0.5  # The main thread has this long to unwind by itself.
STOP_SIGNALS = {getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)}


def stop_on_signals() -> None:
    """Make each signal raise an exception in the main thread, so that the process unwinds.

    Python cannot raise it while that thread is inside a kernel, so a second thread ends the process if need be.
    """
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # Ctrl-C raises already, and `nohup` must still be obeyed.
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    if os.name == "posix":
        arrivals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup)
        threading.Thread(target=_enforce, args=(arrivals,), daemon=True).start()


def _enforce(arrivals: int) -> None:
    while (number := os.read(arrivals, 1)[0]) not in STOP_SIGNALS:
        pass
    time.sleep(GRACE_SECONDS)
    remove_partial_files()
    os._exit(128 + number)
