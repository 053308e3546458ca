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

from treecli.evaluate.experiment.tasks import Task, TaskResult, Workload, run_task
from treecli.support.errors import TreecliError
from treecli.support.threads import in_threads, thread_count, work_alone

_worker: dict[str, Any] = {}


def on_this_machine(jobs: Iterable[tuple[Workload, Task]]) -> Iterator[TaskResult]:
    if thread_count() == 1 or sys.platform != "linux":  # Elsewhere forking is unsafe or impossible.
        yield from in_threads(lambda job: run_task(*job), jobs)
        return
    context = multiprocessing.get_context("fork")
    cores = context.Semaphore(thread_count())  # Two tables are under way at once, so that no core waits for a file.
    earlier: Iterator[TaskResult] = iter(())
    for _, group in groupby(jobs, lambda job: id(job[0])):
        workloads, tasks = zip(*group, strict=True)
        for spec in workloads[0].specs:
            spec.build()  # This imports the learner once, and not in every worker.
        pool = ProcessPoolExecutor(min(thread_count(), len(tasks)), context, _start_worker, (workloads[0], cores))
        futures = [pool.submit(_run, task) for task in tasks]
        yield from earlier
        earlier = _results(pool, futures[::-1])
    yield from earlier


def _results(pool: ProcessPoolExecutor, futures: list[Future[TaskResult]]) -> Iterator[TaskResult]:
    try:
        while futures:
            yield futures.pop().result()
    except BrokenProcessPool:
        raise TreecliError("a worker was killed, perhaps for want of memory; try fewer --jobs") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(workload: Workload, cores: Any) -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.set_wakeup_fd(-1)  # The descriptor is the parent's.
    for number in signal.SIGINT, signal.SIGHUP:  # A terminal sends these to the parent too, which decides.
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    work_alone()
    _worker.update(workload=workload, cores=cores)


def _run(task: Task) -> TaskResult:
    with _worker["cores"]:
        return run_task(_worker["workload"], task)
