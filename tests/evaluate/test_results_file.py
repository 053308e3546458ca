import csv
from pathlib import Path

import pytest
from helpers import DATASETS

from treecli.evaluate.experiment import results_file, tasks

CPU, IRIS = DATASETS / "cpu.arff", DATASETS / "iris.arff"
SIX_FOLDS = IRIS, "--learner", "j48", "--learner", "oner", "-x", 3
VERSION_1 = (Path(__file__).parent / "results-1.csv").read_bytes()


@pytest.fixture
def folds_needed(cli, tmp_path, monkeypatch):
    """Run an experiment on the file results.csv, and count the folds that it learns from."""
    calls, run_fold = [], tasks.run_fold
    monkeypatch.setattr(tasks, "run_fold", lambda *arguments: calls.append(1) or run_fold(*arguments))

    def run(*arguments):
        calls.clear()
        assert cli("evaluate", *arguments, "--results", tmp_path / "results.csv", "--jobs", 1).status == 0
        return len(calls)

    return run


@pytest.mark.parametrize(("kept", "needed"), [(None, 0), (-30, 1), (0, 6), (9, 6), (57, 6), (140, 6)])
def test_a_file_resumes_wherever_it_was_cut(folds_needed, tmp_path, kept, needed):
    folds_needed(*SIX_FOLDS)
    whole = (tmp_path / "results.csv").read_bytes()
    (tmp_path / "results.csv").write_bytes(whole[:kept])
    assert folds_needed(*SIX_FOLDS) == needed
    assert (tmp_path / "results.csv").read_bytes() == whole


def test_a_file_of_an_earlier_release_keeps_its_lines_and_goes_on(folds_needed, tmp_path):
    (path := tmp_path / "results.csv").write_bytes(VERSION_1)
    assert len(results_file.ResultsFile(str(path)).known) == 6
    assert [folds_needed(*SIX_FOLDS), folds_needed(*SIX_FOLDS)] == [6, 0]
    assert path.read_bytes().startswith(VERSION_1)


def test_a_numeric_target_has_its_own_columns_and_resumes(folds_needed, tmp_path):
    assert [folds_needed(CPU), folds_needed(CPU, "--metric", "r2"), folds_needed(CPU, "--runs", 2)] == [10, 0, 10]
    first = next(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert list(first)[6:-3] == ["rmse", "mae", "correlation", "r2", "rae", "rrse", "size"]
    assert first["learner"] == "cart"


def test_the_results_of_classes_are_not_mixed_with_those_of_numbers(cli, tmp_path):
    (tmp_path / "results.csv").write_bytes(VERSION_1)
    assert "another kind of target" in cli("evaluate", CPU, "--results", tmp_path / "results.csv").err
    assert (tmp_path / "results.csv").read_bytes() == VERSION_1


def test_the_test_file_and_the_share_of_the_rows_are_in_the_key(folds_needed, tmp_path):
    test = tmp_path / "test.arff"
    test.write_bytes(IRIS.read_bytes())
    assert [folds_needed(IRIS, "-T", test), folds_needed(IRIS, "-T", test)] == [1, 0]
    assert folds_needed(IRIS, "-T", test, "--learning-curve") == 9
    test.write_bytes(IRIS.read_bytes().replace(b"5.1,3.5", b"5.2,3.5"))
    assert folds_needed(IRIS, "-T", test) == 1
