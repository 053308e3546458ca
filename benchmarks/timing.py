"""Timing whole processes, and racing ours against the peers."""

import os
import shlex
import signal
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

PEERS = Path(__file__).with_name("peers")
MOST_ROUNDS, ROUND_SECONDS = 9, 60
PEER_SECONDS = 300  # A peer is stopped after so long.
CLOSE_BEHIND = 1.5  # A peer runs again only if it took at most this many times as long as the fastest.


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    finished: bool = True

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB" if self.finished else f"over {self.seconds:.0f} s"


def once(command, limit):
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    timer = threading.Timer(limit, process.kill)
    timer.start()
    _, status, usage = os.wait4(process.pid, 0)
    timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, -signal.SIGKILL):
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / 1024, process.returncode == 0)


def in_turns(commands, limit=600):
    """Each command's median, over as many rounds as start within ROUND_SECONDS.

    The commands take turns, so that a slow spell of the machine falls on them all. One that was stopped sits out.
    """
    runs = [[once(command, limit)] for command in commands]
    for _ in range(MOST_ROUNDS - 1):
        if sum(run.seconds for own in runs for run in own if run.finished) >= ROUND_SECONDS:
            break
        for command, own in zip(commands, runs, strict=True):
            if own[0].finished:
                own.append(once(command, limit))
    return [statistics.median_low(own) for own in runs]


def timed(*command, limit=600):
    return in_turns([command], limit)[0]


def show(*cells, heading=False):
    print("| " + " | ".join(map(str, cells)) + " |" + ("\n|" + " --- |" * len(cells) if heading else ""), flush=True)


class Bench:
    def __init__(self, options):
        self.options, self.weka = options, shlex.split(options.weka or "")

    def table(self, name, suffix):
        """Made in another process, because a child's peak memory starts from its parent's."""
        path = self.options.folder / f"{name}-{self.options.seed}.{suffix}"
        if not path.exists():
            script = Path(__file__).with_name("tables.py")
            subprocess.run(
                [sys.executable, script, name, suffix, self.options.folder, str(self.options.seed)], check=True
            )
        return path

    def corpus(self, *names):
        files = sorted(self.options.corpus.glob("*.arff"))
        return [path for path in files if path.stem in names or not names]

    def python_peer(self, name):
        return self.options.python, PEERS / f"with_{name}.py"

    def against_weka(self, title, ours, theirs):
        own, other = (timing.seconds for timing in in_turns([("treecli", *ours), (*self.weka, *theirs)]))
        show(title, f"{own:.2f} s", f"{other:.2f} s", f"{other / own:.1f}x")
        return other / own

    def seconds_of(self, script, table):
        command = sys.executable, Path(__file__).with_name(script), self.table(table, "parquet")
        return list(map(float, subprocess.check_output(command).split()))

    def against_peers(self, titles, ours, theirs):
        """The speed-up is that of the last of our commands over the fastest peer."""
        own, peers, fastest = self.race(ours, theirs)
        show(*titles, *own, *peers, f"{fastest / own[-1].seconds:.1f}x")

    def race(self, ours, theirs):
        """Our timings, the peers', and the fastest peer's seconds."""
        peers = {command: once(command, PEER_SECONDS) for command in filter(None, theirs)}
        limit = CLOSE_BEHIND * min(timing.seconds for timing in peers.values())
        close = [command for command, timing in peers.items() if timing.seconds <= limit]
        timings = in_turns([*(("treecli", *command) for command in ours), *close])
        peers |= zip(close, timings[len(ours) :], strict=True)
        fastest = min(timing.seconds for timing in peers.values())
        return timings[: len(ours)], [peers.get(command, "not run") for command in theirs], fastest
