"""The command as a process: in pipes, on terminals, and when it is interrupted."""

import os
import re
import signal
import subprocess
import sys

import numpy as np
import pexpect
import pytest
from helpers import DATASETS, INPUTS

from treecli.cli.main import COMMANDS

TREECLI = f"{sys.executable} -m treecli"


def shell(command, **environment):
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], env=os.environ | environment, capture_output=True, encoding="utf-8"
    )


def on_terminal(arguments, columns=80, **environment):
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": os.pathsep.join(sys.path),
        "TERM": "xterm-256color",
    } | environment
    child = pexpect.spawn(f"{TREECLI} {arguments}", env=environment, dimensions=(24, columns), encoding="utf-8")
    return child.read().replace("\r\n", "\n")


def without_colour(text):
    return re.sub("\x1b\\[[0-9;]*m", "", text)


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "noisy.csv"
    rows = np.random.default_rng(0).integers(4, size=(60_000, 8))
    path.write_text("a,b,c,d,e,f,g,class\n" + "".join("v" + ",v".join(map(str, row)) + "\n" for row in rows))
    return path


def test_a_pipeline_that_is_cut_short_ends_quietly(noisy):
    run = shell(f"cat {noisy} | {TREECLI} train - -o - | {TREECLI} predict - {noisy} | head -3")
    assert (run.returncode, run.stderr, len(run.stdout.split())) == (0, "", 3)
    run = shell(f"{TREECLI} train {noisy} | head -1")
    assert (run.returncode, run.stderr) == (0, "")


def test_a_full_disk_is_an_error():
    run = shell(f"{TREECLI} train {DATASETS}/iris.arff > /dev/full")
    assert (run.returncode, run.stderr) == (1, "Error: No space left on device\n")


def test_the_c_locale():
    assert "größe = groß: élevée (3)" in shell(f"{TREECLI} train {INPUTS}/unicode.arff", LC_ALL="C").stdout


def test_colour_is_for_terminals_that_want_it():
    piped = shell(f"{TREECLI} train {DATASETS}/weather.arff").stdout
    coloured = on_terminal(f"train {DATASETS}/weather.arff")
    assert "\x1b[" in coloured
    assert without_colour(coloured) == on_terminal(f"train {DATASETS}/weather.arff", NO_COLOR="1")
    assert without_colour(coloured).split() == piped.split()  # a terminal wraps the summary


def test_a_very_large_tree_is_folded_on_a_terminal_only(noisy):
    assert len(shell(f"{TREECLI} train {noisy}").stdout.splitlines()) > 5000
    folded = on_terminal(f"train {noisy}", NO_COLOR="1")
    assert len(folded.splitlines()) < 200
    assert "--depth 7" in folded


@pytest.mark.parametrize("columns", [40, 80])
def test_an_evaluation_fits_the_terminal(columns):
    printed = without_colour(on_terminal(f"evaluate {DATASETS}/soybean.arff", columns))
    assert max(map(len, printed.splitlines())) <= columns


def test_a_line_of_empty_branches_fits_the_terminal():
    printed = without_colour(on_terminal(f"train {DATASETS}/soybean.arff", 80))
    assert max(map(len, printed.splitlines())) <= 80


def test_a_deep_branch_goes_on_below_itself():
    printed = without_colour(on_terminal(f"train {DATASETS}/iris.arff", 52))
    assert "    │       ├── petalwidth <= 1.5:\n    │       │     Iris-virginica (3)\n" in printed
    assert max(map(len, printed.splitlines())) <= 52


def test_long_work_shows_progress_and_stops_at_an_interrupt(noisy):
    child = pexpect.spawn(f"{TREECLI} evaluate {noisy} --leave-one-out", env=os.environ | {"TERM": "xterm"})
    child.expect("Cross-validating")
    child.sendintr()
    assert b"Traceback" not in child.read()
    child.close()
    assert child.exitstatus == 128 + signal.SIGINT


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_help_does_not_import_numpy(command):
    imported = shell(f"{sys.executable} -X importtime -m treecli {command} --help").stderr
    assert "click" in imported and "numpy" not in imported


def test_training_on_arff_imports_no_heavy_library():
    imported = shell(f"{sys.executable} -X importtime -m treecli train {DATASETS}/weather.arff").stderr
    assert not re.findall(r"\| +(?:pandas|pyarrow|rich|scipy)$", imported, re.MULTILINE)


@pytest.mark.parametrize("command", ["train {0} -o {0}", "train {0} -R --validation {1} -o {1}"])
def test_no_command_overwrites_its_input(cli, tmp_path, command):
    original = (DATASETS / "weather.arff").read_bytes()
    paths = tmp_path / "one.arff", tmp_path / "other.arff"
    for path in paths:
        path.write_bytes(original)
    run = cli(*command.format(*paths).split())
    assert (run.status > 0, run.out) == (True, "")
    assert [path.read_bytes() for path in paths] == [original] * 2
