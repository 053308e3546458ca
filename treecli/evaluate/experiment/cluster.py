"""Running tasks on a Dask cluster. This process only connects to the scheduler, and listens on no port."""

import logging
import pickle
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from treecli.evaluate.experiment.tasks import Task, TaskResult, Workload, run_task
from treecli.support.errors import TreecliError
from treecli.support.threads import work_alone
from treecli.support.version import __version__

try:
    import distributed
except ImportError:
    raise TreecliError("--scheduler needs Dask: in treecli's folder, run `pip install '.[cluster]'`") from None

CONNECT_SECONDS, FIRST_WORKER_SECONDS, LOST_WORKERS_SECONDS = 4, 3, 30
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


class WorkloadPlugin(distributed.WorkerPlugin):
    """Dask sends a plugin to each worker once, also to one that joins later, and never moves or drops it."""

    def __init__(self, workload: Workload) -> None:
        self.packed = pickle.dumps(workload)

    def setup(self, worker: Any) -> None:
        self.workload, self.packed = pickle.loads(self.packed), b""


def _run_held(name: str, task: Task) -> TaskResult:
    work_alone()
    plugin: Any = distributed.get_worker().plugins[name]
    return run_task(plugin.workload, task)


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self.client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=False
            )
        except (OSError, ValueError, TypeError) as error:
            raise TreecliError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self.held: list[str] = []

    def __enter__(self) -> Cluster:
        try:
            self.client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise TreecliError(f"the scheduler has no workers; start some with `dask worker {self.address}`") from None
        self._check_versions()
        # A run that was killed could not take its tables back.
        plugins, clients = self.client.run_on_scheduler(
            lambda dask_scheduler: (list(dask_scheduler.worker_plugins), list(dask_scheduler.clients))
        )
        for name in plugins:
            if name.startswith("treecli/") and name.split("/")[1] not in clients:
                self.client.unregister_worker_plugin(name)
        return self

    def __exit__(self, *_: object) -> None:
        if self.client.status == "running":
            for name in list(self.held):
                self._release(name)
            self.client.close()

    def __call__(self, jobs: Iterable[tuple[Workload, Task]]) -> Iterator[TaskResult]:
        running: deque[tuple[str, Any]] = deque()
        current = None
        try:
            for number, (workload, task) in enumerate(jobs):
                if workload is not current:
                    self._check_versions()
                    ahead = 8 * sum(self.client.nthreads().values())
                    current = workload
                    self.held.append(f"treecli/{self.client.id}/{number}")
                    self.client.register_plugin(WorkloadPlugin(workload), name=self.held[-1])
                running.append(
                    (self.held[-1], self.client.submit(_run_held, self.held[-1], task, pure=False, retries=2))
                )
                while len(running) > ahead:
                    yield self._result(*running.popleft())
            while running:
                yield self._result(*running.popleft())
        except (OSError, distributed.CancelledError, distributed.KilledWorker) as error:
            raise TreecliError(f"the cluster at {self.address} failed: {error}") from None

    def _result(self, name: str, future: Any) -> TaskResult:
        while self.held[0] != name:
            self._release(self.held[0])
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < LOST_WORKERS_SECONDS:
            with suppress(TimeoutError):
                result: TaskResult = future.result(timeout=2)
                return result
            if self.client.nthreads():
                last_seen = time.monotonic()
        raise TreecliError(f"the scheduler at {self.address} has lost all its workers")

    def _release(self, name: str) -> None:
        self.held.remove(name)
        with suppress(Exception):  # A worker may be dying just now, and takes its copy with it.
            self.client.unregister_worker_plugin(name)

    def _check_versions(self) -> None:
        """Python's comes first, by a question of Dask's own: a function sent as bytecode crashes any other Python."""
        found: Any = self.client.get_versions()
        scheduler, workers = f"the scheduler at {self.address}", found["workers"]
        for name, versions in ({scheduler: found["scheduler"]} | _named(workers)).items():
            if (python := ".".join(versions["host"]["python"].split(".")[:2])) != PYTHON:
                raise TreecliError(f"{name} runs Python {python}, but this is Python {PYTHON}; use the same on both")

        def version() -> str:  # It is local, so that it is sent whole to machines that lack treecli.
            try:
                return "treecli " + __import__("treecli").__version__
            except ImportError, AttributeError:
                return "no treecli"

        installed = _named(self.client.run(version, workers=list(workers), on_error="ignore"))
        for name, has in (installed | {scheduler: self.client.run_on_scheduler(version)}).items():
            if has != f"treecli {__version__}":
                raise TreecliError(f"{name} has {has}, but this is treecli {__version__}")


def _named(by_address: dict[str, Any]) -> dict[str, Any]:
    return {f"the worker at {address}": value for address, value in by_address.items()}
