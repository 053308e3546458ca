"""The kernels are ordinary Python too: that is what a user without a C compiler runs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import few_synthetic_rows
import pytest
from helpers import DATASETS, ROOT

from treecli.kernels import constants as tree_constants
from treecli.kernels.table import constants as table_constants
from treecli.learn.catalog import LEARNERS


@pytest.fixture(scope="module")
def uncompiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    shutil.copytree(ROOT / "treecli", folder / "treecli", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT / "tests/support")])}

    def run(*arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")

    return run


def test_the_version_says_so(uncompiled):
    assert "not compiled" in uncompiled("treecli", "--version").stdout


def test_the_split_search_agrees_with_its_slow_twin(uncompiled):
    run = uncompiled(
        "pytest", "-q", "-W", "error::RuntimeWarning", ROOT / "tests/learn/trees/test_j48_twin.py", "-k", "not noisy"
    )
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_gives_the_same_model(cli, uncompiled, monkeypatch, learner):
    few_synthetic_rows.apply(monkeypatch.setattr)
    family = LEARNERS[learner].family
    data = "labor.arff" if "nominal" in LEARNERS[learner].targets else "cpu.arff"
    arguments = "rules" if family == "rules" else "train", DATASETS / data, "--learner", learner, "-o", "-"
    arguments += ("--trees", 5) * (family == "ensemble")
    assert uncompiled("few_synthetic_rows", *arguments).stdout == cli(*arguments).out != ""


def test_a_large_file_gives_the_same_tree(cli, uncompiled, tmp_path):
    rows = (
        f"{i * 7919 % 701 / 7:.3f},{-i % 90},{'abcdefg'[: i % 8]},{'ny'[i * 7919 % 701 > 400 - i % 90]}"
        for i in range(6000)
    )
    (tmp_path / "large.csv").write_text("\n".join(["x,y,z,class", *rows]))
    arguments = "train", tmp_path / "large.csv", "--max-depth", 2
    assert uncompiled("treecli", *arguments).stdout == cli(*arguments).out != ""


def test_dates_past_32_bits_of_seconds_are_read(uncompiled, tmp_path):
    (tmp_path / "dates.csv").write_text("day,class\n" + "1850-03-01,a\n2050-03-01,b\n" * 5)
    assert "day <= 1850-03-01" in uncompiled("treecli", "train", tmp_path / "dates.csv").stdout


def test_a_large_table_gets_a_notice(uncompiled, tmp_path):
    (tmp_path / "large.csv").write_text("x,y,z,class\n" + "1,2,3,a\n2,3,1,b\n" * 17_000)
    assert (
        "kernels are not compiled"
        in uncompiled("treecli", "rules", tmp_path / "large.csv", "--learner", "zeror").stderr
    )


def test_ripper_bins_its_numbers_alike(cli, uncompiled):
    arguments = "rules", DATASETS / "diabetes.arff", "--learner", "ripper", "-O", 0
    assert uncompiled("treecli", *arguments).stdout == cli(*arguments).out != ""


@pytest.mark.parametrize("constants", [tree_constants, table_constants])
def test_the_compiler_has_the_same_constants(constants):
    header = Path(constants.__file__).with_suffix(".pxd").read_text()
    compiled = dict(re.findall(r'([A-Z_2]+) (?:= |")([\w.-]+)', header))
    values = {name: float.fromhex(value) if "x" in value else float(value) for name, value in compiled.items()}
    assert values == {name: float(value) for name, value in vars(constants).items() if name.isupper()}
