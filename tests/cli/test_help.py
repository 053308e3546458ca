import os
import re
import runpy
import subprocess
import sys

import pytest
from helpers import ROOT

from treecli.cli.main import COMMANDS
from treecli.learn.catalog import EXPLAINED, LEARNERS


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


@pytest.mark.parametrize("command", [(), *zip(COMMANDS)], ids=str)
def test_the_short_help_fits_on_a_screen_and_begins_with_examples(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli(*command, "-h").out.splitlines()
    assert len(lines) <= 50
    assert next(line for line in lines[1:] if line[:1].isalpha()) == "Examples:"
    assert [line for line in lines + cli(*command, "--help").out.splitlines() if len(line) > 80] == []


def test_help_is_also_a_command(cli):
    assert cli("help") == cli("--help")
    assert cli("help", "train") == cli("train", "--help")


def test_the_whole_help_has_every_option_of_every_learner(cli):
    text = cli("evaluate", "--help").out
    for name, entry in LEARNERS.items():
        assert re.search(rf"^  {name}  +{re.escape(entry.summary[:20])}", text, re.MULTILINE)
        assert [option.long_flag for option in entry.options if option.long_flag not in text] == []
    assert text.count("--splits NAME") == 1


def test_explain_offers_only_the_learners_that_it_follows(cli):
    table = cli("explain", "-h").out.split("Learners:\n")[1].split("\n\n")[0]
    assert tuple(line.split()[0] for line in table.splitlines()) == EXPLAINED


def test_the_list_of_samples_sets_each_name_apart(cli):
    names = [line.split("  ")[0] for line in cli("sample").out.splitlines()]
    assert sorted(names) == sorted(path.stem for path in (ROOT / "datasets").glob("*.arff"))
