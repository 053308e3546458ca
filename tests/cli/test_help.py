import os
import runpy
import subprocess
import sys

import pytest
from helpers import ROOT

from treecli.cli.main import COMMANDS


def test_the_man_pages_and_the_reference_are_current():
    pages = runpy.run_path(str(ROOT / "man" / "generate.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if not path.exists() or path.read_text("utf-8") != text]
    assert not stale, "run `python man/generate.py`"
    assert set((ROOT / "man").glob("*.1")) <= set(pages)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_examples(cli, command):
    run = cli(command, "--help")
    assert run.status == 0
    assert f"treecli {command}" in run.out.split("Examples:")[1]


def test_help_shows_the_chosen_learners_options(cli):
    assert "--no-mdl" in cli("train", "--help").out
    assert "--no-mdl" not in cli("train", "--learner", "cart", "--help").out


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tr", "train"), ("train --learner ca", "cart"), ("train --min-l", "--min-leaf"), ("sample ir", "iris")],
)
def test_completion(typed, offered):
    words = {"COMP_WORDS": f"treecli {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | words | {"_TREECLI_COMPLETE": "bash_complete"}
    run = subprocess.run([sys.executable, "-m", "treecli"], env=environment, capture_output=True, text=True)
    assert run.stdout == f"plain,{offered}\n"
