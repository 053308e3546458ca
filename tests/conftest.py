import io
import os
import sys
from typing import NamedTuple

import pytest

from treecli.cli.main import main


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under TREECLI_STRICT a skipped test fails, so that CI cannot pass without its browser."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("TREECLI_STRICT"):
        report.outcome, report.longrepr = "failed", f"TREECLI_STRICT allows no skips. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def no_unraisable_errors(monkeypatch):
    """A kernel cannot raise, so a failed bounds check only reaches this hook. Commands silence pytest's warning."""
    errors = []
    monkeypatch.setattr(sys, "unraisablehook", lambda error: errors.append(f"{error.exc_value!r} in {error.object}"))
    yield
    assert not errors


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        status = main([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run
