"""Experiments on a real Dask scheduler with worker processes, all on the loopback address."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from helpers import DATASETS

EXPERIMENT = ["evaluate", *(str(DATASETS / f"{name}.arff") for name in ("iris", "labor", "vote", "soybean"))]
EXPERIMENT += ["--learner", "j48", "--learner", "part -M 5", "--learner", "ripper", "--runs", "4", "--format", "json"]


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdout=subprocess.PIPE, text=True, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_results(path, count):
    return lambda: path.exists() and path.read_bytes().count(b"\n") > count


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.launch("scheduler", "--port", 0, "--scheduler-file", "scheduler.json")
        wait_until(
            lambda: (folder / "scheduler.json").exists() and (folder / "scheduler.json").read_text().endswith("}")
        )
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]

    def launch(self, *arguments, **options):
        log = self.folder / f"{len(self.processes)}.log"
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        with log.open("w") as stream:
            self.processes.append(start("dask", *arguments, *local, cwd=self.folder, stderr=stream, **options))
        return log

    def add_worker(self, *arguments, **options):
        log = self.launch("worker", self.address, "--no-nanny", "--nthreads", 1, *arguments, **options)
        wait_until(lambda: "Registered to" in log.read_text())
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    running = Cluster(tmp_path)
    yield running
    for process in running.processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def expected():
    return start("treecli", *EXPERIMENT, "--jobs", 1).communicate()[0]


def test_two_threads_give_the_same_bytes(cli, expected):
    assert cli(*EXPERIMENT, "--jobs", 2).out == expected != ""


def test_a_killed_run_resumes_to_the_same_table(cli, expected, tmp_path):
    results = tmp_path / "results.csv"
    process = start("treecli", *EXPERIMENT, "--results", results, "--jobs", 1)
    wait_until(has_results(results, 100))
    process.send_signal(signal.SIGKILL)
    assert process.communicate()[0] == ""
    results.write_bytes(results.read_bytes()[:-9])
    assert cli(*EXPERIMENT, "--results", results).out == expected
    assert results.read_bytes().count(b"\n") == 1 + 4 * 3 * 4 * 10


def test_two_workers_give_the_same_bytes_even_if_one_is_killed(cluster, expected, tmp_path):
    workers = [cluster.add_worker(), cluster.add_worker()]
    assert start("treecli", *EXPERIMENT, "--scheduler", cluster.address).communicate()[0] == expected
    results = tmp_path / "results.csv"
    process = start("treecli", *EXPERIMENT, "--scheduler", cluster.address, "--results", results)
    wait_until(has_results(results, 130))
    workers[0].send_signal(signal.SIGKILL)
    assert process.poll() is None
    assert process.communicate()[0] == expected


def test_a_worker_takes_numeric_targets_tuning_and_test_files(cli, cluster):
    cluster.add_worker()
    cpu = DATASETS / "cpu.arff"
    for flags in ["--tune", "-x", 3], ["-T", cpu, "--learning-curve"]:
        command = "evaluate", cpu, "--learner", "cart", "--learner", "m5p", *flags, "--format", "json"
        assert start("treecli", *command, "--scheduler", cluster.address).communicate()[0] == cli(*command).out != ""


def test_no_workers_and_another_version(cli, cluster, tmp_path):
    run = cli(*EXPERIMENT, "--scheduler", cluster.address)
    assert (run.status, run.out) == (1, "")
    assert "no workers" in run.err
    (tmp_path / "old.py").write_text("import treecli\ntreecli.__version__ = '0.0.1'\n")
    cluster.add_worker("--preload", "old.py", env=os.environ)
    run = cli(*EXPERIMENT, "--scheduler", cluster.address)
    assert (run.status, run.out) == (1, "")
    assert "has treecli 0.0.1" in run.err


def test_another_python_is_refused_before_any_code_is_sent(cli, cluster, monkeypatch):
    cluster.add_worker()
    monkeypatch.setattr("treecli.evaluate.experiment.cluster.PYTHON", "3.99")
    for sender in "run", "run_on_scheduler", "submit", "register_plugin":
        monkeypatch.delattr(f"distributed.Client.{sender}")
    run = cli(*EXPERIMENT, "--scheduler", cluster.address)
    assert (run.status, "but this is Python 3.99" in run.err) == (1, True)


def test_an_unreachable_scheduler(cli):
    with socket.socket() as reserved:  # bound but not listening, so nothing else can be there
        reserved.bind(("127.0.0.1", 0))
        run = cli(*EXPERIMENT, "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert (run.status, run.out) == (1, "")
    assert "cannot reach" in run.err
