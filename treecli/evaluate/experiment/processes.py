"""Running tasks on this machine's cores. Folds of small tables spend much of their time in Python, where threads would
wait for each other, so each table gets forked workers, which share its memory.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import groupby
from typing import Any

from treecli.evaluate.experiment.tasks import Outcome, Task, Workload, run_task
from treecli.support.errors import TreecliError
from treecli.support.threads import in_threads, thread_count, work_alone

_worker: dict[str, Any] = {}


def on_this_machine(jobs: Iterable[tuple[Workload, Task]]) -> Iterator[Outcome]:
    if thread_count() == 1 or sys.platform != "linux":  # elsewhere forking is unsafe or impossible
        yield from in_threads(lambda job: run_task(*job), jobs)
        return
    context = multiprocessing.get_context("fork")
    cores = context.Semaphore(thread_count())  # two tables are under way at once, so that no core waits for a file
    earlier: Iterator[Outcome] = iter(())
    for _, group in groupby(jobs, lambda job: id(job[0])):
        workloads, tasks = zip(*group, strict=True)
        for spec in workloads[0].specs:
            spec.build()  # imported once, not in every worker
        pool = ProcessPoolExecutor(min(thread_count(), len(tasks)), context, _settle_in, (workloads[0], cores))
        futures = [pool.submit(_run, task) for task in tasks]
        yield from earlier
        earlier = _outcomes(pool, futures[::-1])
    yield from earlier


def _outcomes(pool: ProcessPoolExecutor, futures: list[Future[Outcome]]) -> Iterator[Outcome]:
    try:
        while futures:
            yield futures.pop().result()
    except BrokenProcessPool:
        raise TreecliError("a worker was killed, perhaps for want of memory; try fewer --jobs") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _settle_in(workload: Workload, cores: Any) -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.set_wakeup_fd(-1)  # it is the parent's
    for number in signal.SIGINT, signal.SIGHUP:  # a terminal sends these to the parent too, which decides
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    work_alone()
    _worker.update(workload=workload, cores=cores)


def _run(task: Task) -> Outcome:
    with _worker["cores"]:
        return run_task(_worker["workload"], task)
