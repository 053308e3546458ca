"""An option does what it looks like, or is refused by name."""

import pytest
from helpers import DATASETS

from treecli.api import formats
from treecli.cli.command import split_words
from treecli.cli.main import COMMANDS


@pytest.fixture(autouse=True)
def files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "iris").write_bytes((DATASETS / "iris.arff").read_bytes())
    (tmp_path / "few").write_text("\n".join((DATASETS / "iris.arff").read_text().splitlines()[:-70]))
    (tmp_path / "costs").write_text("3 3\n0 1 1\n1 0 1\n50 50 0\n")
    cli("train", "iris", "-o", "m.json")


OF_MODELS = ["--importance", "--table flowers", "--keep sepalwidth"]
OF_RULES = ["--only-class Iris-setosa", "--min-support 10", "--min-confidence 0.99", "--sort confidence", "-T few"]
VIEWS = [
    ("train iris", formats.TREE, ["--depth 1", "--direction right", "--rows", *OF_MODELS]),
    ("show m.json", formats.TREE, ["--depth 1", *OF_MODELS, *OF_RULES[:-1]]),
    ("rules iris", formats.RULES, [*OF_MODELS, *OF_RULES]),
    ("rules iris --learner oner", formats.RULES, ["--only-class Iris-setosa", "-T few"]),
    ("explain iris", formats.EXPLANATION, ["--node 2", "--depth 0", "--rows", "--attribute petalwidth"]),
    ("evaluate iris", formats.EVALUATION, ["--rows"]),
    ("evaluate iris --runs 2", formats.EXPERIMENT, ["--rows", "--metric kappa", "--timings"]),
    ("inspect iris", formats.PROFILE, ["--criterion gini"]),
]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (f"{command} --format {name}", options)
        for command, kind, options in VIEWS
        for name in kind.names
        if name != "png"
    ],
)
def test_an_option_changes_each_format_or_is_named(cli, command, options):
    plain = cli(*command.split())
    assert plain.status == 0
    for option in options:
        run = cli(*command.split(), *option.split())
        is_named = option.split()[0].replace("-T", "--test") in run.err
        assert is_named or (run.status == 0 and run.out != plain.out), option


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("evaluate iris --split 0.8", "--split 80"),
        ("train iris -m costs", "--minimize-cost"),
        ("rules iris -m costs", "--minimize-cost"),
        ("explain iris -m costs", "--minimize-cost"),
        ("train iris --metric auc", "--metric"),
        ("train iris -o one.json -o other.json", "--output"),
        ("train iris -M 2 --min-leaf 5", "--min-leaf"),
        ("evaluate iris --grid M=2 --grid M=5", "--grid"),
        ("train iris -o - --format weka", "--format"),
        ("train iris -o - --depth 1", "--depth"),
        ("rules iris -o - -T few", "--test"),
        ("evaluate iris --predictions - --format json", "--format"),
        ("evaluate --model m.json iris --class petalwidth", "--class"),
        ("evaluate --model m.json iris --nominal petalwidth", "--nominal"),
        ("rules m.json --ignore petalwidth", "--ignore"),
        ("discretize iris --cuts - --format csv", "--format"),
        ("discretize iris --format text --binary", "--binary"),
        ("explain iris --node 2 --depth 1", "--depth"),
        ("explain iris --attribute petalwidth --rows", "--rows"),
        ("explain iris --interactive --plot p.svg", "--plot"),
    ],
)
def test_refusals(cli, arguments, named):
    run = cli(*arguments.split())
    assert (run.status, run.out, named in run.err) == (2, "", True)


@pytest.mark.parametrize(
    "arguments",
    [
        "train iris -m costs --minimize-cost",
        "train iris -m costs --tune",
        "evaluate iris -m costs",
        "evaluate -l m.json -T iris -c last --numeric 1-4",
        "evaluate -l m.json -T iris -c class",
    ],
)
def test_options_that_agree_are_taken(cli, arguments):
    assert cli(*arguments.split()).status == 0


def test_quiet_drops_notices_but_not_errors(cli):
    loud, quiet = cli("train", "iris", "--tune"), cli("train", "iris", "--tune", "--quiet")
    assert (loud.err.startswith("Notice"), quiet.err, quiet.out) == (True, "", loud.out)
    assert cli("train", "absent", "-q").err.startswith("Error")
    assert all("--quiet" in cli(command, "--help").out for command in COMMANDS if command != "sample")


def test_a_windows_path_keeps_its_backslashes(cli, tmp_path):
    words = split_words(r"""save C:\new\#1.json "D:\my files\" '\\host\a b'""")
    assert words == ["save", r"C:\new\#1.json", "D:\\my files\\", r"\\host\a b"]
    (tmp_path / "costs").rename(tmp_path / r"data\costs")
    assert cli("evaluate", "iris", "--learner", r"j48 -m data\costs").status == 0
