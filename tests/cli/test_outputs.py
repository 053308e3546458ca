"""Exit status 0 means that every output is whole, whatever becomes of the streams and the process."""

import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from helpers import DATASETS

COMMAND = [sys.executable, "-m", "treecli"]
TREECLI = " ".join(COMMAND)
IRIS, ROWS = DATASETS / "iris.arff", 50_000
WITH_NOTICE = f"train {IRIS} --tune --grid M=2,3 -o m.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def large(cli, folder):
    rows = (f"{i * 7919 % 1009},{'low' if i * 7919 % 1009 < 500 else 'high'}\n" for i in range(ROWS))
    (folder / "large.csv").write_text("x,y\n" + "".join(rows))
    assert cli("train", "large.csv", "-o", "large.json").status == 0


def shell(command, **environment):
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], env=os.environ | environment, capture_output=True, encoding="utf-8"
    )


def without_reader(arguments, *streams):
    """Run with these streams going into a pipe whose reader has left already."""
    reader, writer = os.pipe()
    os.close(reader)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | dict.fromkeys(streams, writer)
    run = subprocess.run([*COMMAND, *arguments.split()], text=True, **pipes)
    os.close(writer)
    return run


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_write_that_is_stopped_and_continued_loses_nothing(large):
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    arguments = [*COMMAND, "predict", "large.json", "large.csv", "--probabilities", "--why"]
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE) as process:
        start = process.stdout.read(10_000)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert (start + process.stdout.read()).count(b"\n") == ROWS + 1
    assert process.returncode == 0


@pytest.mark.parametrize("output", ["> out.csv", "-o out.csv"])
def test_a_limit_on_file_size_is_a_failure(large, folder, output):
    run = shell(f"ulimit -f 8; {TREECLI} predict large.json large.csv {output}", PYTHONUNBUFFERED="1")
    assert (run.returncode, "too large" in run.stderr) == (1, True)
    assert not list(folder.glob("*.partial"))


def test_the_model_is_saved_when_nobody_reads_the_notices(cli):
    assert without_reader(WITH_NOTICE, "stdout", "stderr").returncode == 0
    assert cli("show", "m.json").status == 0


@pytest.mark.parametrize(
    ("closed", "status"), [("<&-", 0), ("2>&-", 0), ("2>/dev/full", 0), (">&-", 1), ("<&- >&- 2>&-", 1)]
)
def test_closed_streams(cli, closed, status):
    run = shell(f"{TREECLI} {WITH_NOTICE} {closed}")
    assert (run.returncode, "Traceback" in run.stderr, "Notice" in run.stdout) == (status, False, False)
    assert cli("show", "m.json").status == 0


@pytest.mark.parametrize(("arguments", "status"), [("train absent.csv", 1), ("train --absent", 2)])
def test_an_error_that_nobody_reads_keeps_its_status(arguments, status):
    assert without_reader(arguments, "stdout", "stderr").returncode == status


@pytest.mark.parametrize(
    "arguments",
    [
        "discretize large.csv --cuts kept",
        "discretize large.csv --method width --bins 2000 --cuts - -o kept",
        "evaluate large.csv --runs 2 --predictions - --results kept",
        "evaluate large.csv --predictions kept",
    ],
)
def test_files_are_whole_when_the_reader_leaves(cli, large, folder, arguments):
    run = without_reader(arguments, "stdout")
    assert (run.returncode, run.stderr) == (0, "")
    cli(*arguments.replace("kept", "expected").split())
    assert (folder / "kept").read_bytes() == (folder / "expected").read_bytes()


def test_a_bad_file_fails_an_experiment_whose_reader_leaves():
    assert without_reader(f"evaluate absent.csv {IRIS}", "stdout").returncode == 1


@pytest.mark.parametrize("output", ["/dev/fd/1 >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "log >>"])
def test_a_descriptor_is_appended_to(folder, output):
    (folder / "log").write_text("earlier\n")
    assert shell(f"{TREECLI} train {IRIS} -o {output} log").returncode == 0
    earlier, model = (folder / "log").read_text().split("\n", 1)
    assert (earlier, json.loads(model)["learner"] is not None) == ("earlier", True)


def test_predictions_are_not_appended_to_their_own_input(large):
    assert shell(f"{TREECLI} predict large.json large.csv >> large.csv").returncode == 2


def test_a_read_only_file_is_kept(cli, folder):
    (folder / "m.json").write_text("precious")
    (folder / "m.json").chmod(0o444)
    run = cli("train", IRIS, "-o", "m.json")
    assert (run.status, "read-only" in run.err, (folder / "m.json").read_text()) == (1, True, "precious")


@pytest.mark.parametrize("name", ["tree.png", "tree.SVG", "tree.pdf", "tree.html", "tree.sql", "m.json.gz", "", "new/"])
def test_a_model_is_not_saved_under_a_misleading_name(cli, folder, name):
    assert cli("train", IRIS, "-o", name).status > 0
    assert not list(folder.iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_an_experiment_and_leaves_no_file(large, folder, number):
    arguments = ["evaluate", "large.csv", "--runs", "2000", "--predictions", "out.csv", "--jobs", "2"]
    process = subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    wait_until(lambda: any(path.stat().st_size for path in folder.glob("*.partial")))
    process.send_signal(number)
    out, err = process.communicate(timeout=60)  # the pipes end only when the workers do
    assert (process.returncode, out, err.strip()) == (128 + number, b"", b"")
    assert sorted(path.name for path in folder.iterdir()) == ["large.csv", "large.json"]


def test_a_signal_stops_a_call_that_python_cannot_interrupt(folder):
    program = """if True:
        import hashlib
        from treecli.support import files, signals
        signals.stop_on_signals()
        with files.output_file("out.csv"):
            print(flush=True)
            hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)  # like a kernel, it runs long without the GIL
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.1)
        process.terminate()
        assert (process.wait(60), list(folder.iterdir())) == (143, [])


def test_plots_ignore_settings_meant_for_other_programs(cli, folder):
    cli("evaluate", IRIS, "--plot", "plain.svg")
    (folder / "matplotlibrc").write_text("text.usetex: True\naxes.formatter.use_mathtext: True\n")
    run = shell(f"{TREECLI} evaluate {IRIS} --plot other.svg", MPLBACKEND="inline-of-a-notebook")
    assert (run.returncode, run.stderr) == (0, "")
    assert (folder / "other.svg").read_bytes() == (folder / "plain.svg").read_bytes()


def test_many_classes_are_predicted_a_few_rows_at_a_time(cli, folder, monkeypatch):
    from treecli.models.model import Model

    values = np.random.default_rng(0).integers(40, size=600)
    lines = (f"{f'n{row}' * (row % 7 > 0)},{value},c{value}\n" for row, value in enumerate(values))
    (folder / "many.csv").write_text("note,x,y\n" + "".join(lines))
    cli("train", "many.csv", "--ignore", "note", "-o", "m.json")
    arguments = "predict", "m.json", "many.csv", "--keep", "note", "--probabilities", "--why"
    whole, sizes, predict = cli(*arguments).out, [], Model.predict
    monkeypatch.setattr("treecli.api.prediction.MOST_PROBABILITIES", 40 * 50)
    monkeypatch.setattr(Model, "predict", lambda *given: sizes.append(len(given[2])) or predict(*given))
    assert (cli(*arguments).out, max(sizes), sum(sizes)) == (whole, 50, 600)
