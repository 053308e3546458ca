import doctest
import re
import shlex

import pytest
from helpers import ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
EXAMPLES = [
    example
    for page in PAGES
    for example in re.findall(r"```console\n\$ treecli (.*)\n([^`]*)```", page.read_text("utf-8"))
]


@pytest.mark.parametrize(("command", "output"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_printed_output_is_current(cli, monkeypatch, command, output):
    monkeypatch.chdir(ROOT)
    assert doctest.OutputChecker().check_output(output, cli(*shlex.split(command)).out, doctest.ELLIPSIS)


def test_the_python_page_runs():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_picture_of_segments_is_current(cli):
    arguments = ROOT / "datasets" / "diabetes.arff", "--learner", "segments", "--max-leaves", 12, "--format", "svg"
    assert cli("train", *arguments).out == (ROOT / "docs/images/diabetes.svg").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
