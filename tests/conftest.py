import io
import sys
from typing import NamedTuple

import pytest

from treecli.cli.main import main
from treecli.support.threads import limit_threads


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

    yield run
    limit_threads(None)
