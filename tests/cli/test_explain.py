import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pexpect
import pytest
from helpers import DATASETS, random_table, train

from treecli.analysis.hand_grown import HandGrown
from treecli.analysis.trace import InductionTrace
from treecli.data.sample import Sample
from treecli.kernels.constants import LEAF, THRESHOLD
from treecli.learn.spec import LearnerSpec
from treecli.models.storage.model import model_text

WEATHER = DATASETS / "weather.arff"
SETTINGS = [
    {},
    {"learner": "cart"},
    {"reduced_error": True},
    {"binary_splits": True},
    {"learner": "id3", "discretize": "width"},
]


def test_the_textbooks_figures(cli):
    assert "entropy 0.940" in cli("explain", WEATHER).out
    assert (
        "(5 x 0.971 + 4 x 0.000 + 5 x 0.971) / 14 = 0.694.\nThe gain is 0.940 - 0.694 = 0.247"
        in cli("explain", WEATHER, "--attribute", "outlook").out
    )
    rows = [line.split() for line in cli("explain", WEATHER, "--attribute", "temperature").out.splitlines()]
    assert ["71.5", "4/2", "5/3", "0.939", "0.001", "yes"] in rows
    assert ["70.5", "4/1", "5/4", "0.895", "0.045", "yes", "best"] in rows
    assert "The midpoint 77.5 becomes 75" in cli("explain", WEATHER, "--node", 1, "--attribute", "humidity").out


def test_the_rows_of_a_node(cli):
    lines = cli("explain", WEATHER, "--node", 4, "--rows").out.splitlines()
    assert [line.split()[0] for line in lines if "sunny  " in line] == ["9", "11"]


@pytest.mark.parametrize("seed", range(15))
def test_the_explanation_agrees_with_training(seed):
    table, options = random_table(seed), SETTINGS[seed % 5]
    trace = InductionTrace(LearnerSpec.of(**options), Sample.of(table))
    assert model_text(trace.final) == model_text(train(table, **options))
    tree = trace.grown
    for node in np.flatnonzero(tree.kind != LEAF).tolist():
        search = trace.search(node)
        assert search.winner == tree.attribute[node]
        assert search.weights.sum() == pytest.approx(tree.weight[node])
        if tree.kind[node] == THRESHOLD:
            candidate, found = search.candidate(search.winner), search.boundaries(search.winner)
            assert candidate.test == tree.shown[node]
            best = candidate.gain(search.criterion)
            assert (
                found.gains[found.best]
                == pytest.approx(best)
                == pytest.approx(found.gains[found.allowed].max(), abs=1e-6)
            )


def test_pruning_decisions_have_their_estimates(cli):
    trace = json.loads(cli("explain", DATASETS / "contact-lenses.arff", "--format", "json").out)
    (node,) = [node["node"] for node in trace["nodes"] if node["path"].endswith("normal AND astigmatism = no")]
    assert [(d["outcome"], d["as_leaf"], d["as_tree"]) for d in trace["pruning"] if d["node"] == node] == [
        ("collapsed", 1, 1)
    ]
    assert {
        d["outcome"] for d in json.loads(cli("explain", DATASETS / "soybean.arff", "--format", "json").out)["pruning"]
    } == {"collapsed", "kept", "pruned", "raised"}


@pytest.mark.parametrize("seed", range(5))
def test_left_to_the_learner_a_hand_grown_tree_is_the_learners(seed):
    trace = InductionTrace(LearnerSpec.of(), Sample.of(random_table(seed)))
    hand = HandGrown(trace)
    hand.finish()
    assert hand.tree.counts == pytest.approx(trace.final.hypothesis.counts)


def test_growing_a_tree_on_a_terminal(cli, tmp_path):
    terminal = pexpect.spawn(
        sys.executable, ["-m", "treecli", "explain", str(WEATHER), "--interactive"], encoding="utf-8"
    )
    steps = [
        ("split windy", "windy = TRUE"),
        ("undo", "1 leaf"),
        ("split colour", "neither a command nor an attribute"),
        ("split humidity 82", "humidity <= 82"),
        ("finish", "leaves"),
        ("compare", "Training accuracy"),
        (f"save {tmp_path / 'mine.json'}", "Saved"),
    ]
    for typed, answer in steps:
        terminal.expect(r"node \d+> ")
        terminal.sendline(typed)
        terminal.expect_exact(answer)
    terminal.sendline("quit")
    terminal.expect(pexpect.EOF)
    assert (
        cli("predict", tmp_path / "mine.json", WEATHER, "--why")
        .out.splitlines()[1]
        .startswith("no,rule 2: humidity > 82")
    )


AWKWARD = b"$x$ & <y>,n,class\n" + b'"</text>""\\",1,$a$\nb,2,<script>\nb,4,<script>\n' * 6


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("explain --attribute 1", '</text>"\\'),
        ("explain --attribute n", "Gain against threshold"),
        ("explain", "Error against tree size"),
        ("train", "$x$ & <y>"),
        ("evaluate", "$a$"),
        ("evaluate --chart roc", "ROC: mean area 1.000"),
        ("discretize", "<script>"),
    ],
)
def test_each_plot_has_its_labels_as_text(cli, tmp_path, command, expected):
    name, *flags = command.split()
    assert cli(name, "-", *flags, "--plot", tmp_path / "plot.svg", stdin=AWKWARD).status == 0
    assert expected in list(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


def test_png(tmp_path):
    subprocess.run([sys.executable, "-m", "treecli", "train", WEATHER, "--plot", tmp_path / "p.png"], check=True)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_drawings_keep_labels_as_text(cli):
    texts = list(ElementTree.fromstring(cli("train", "-", "--format", "svg", stdin=AWKWARD).out).itertext())
    assert {"$x$ & <y>", '</text>"\\'} <= set(texts)
    assert 'n0 -> n1 [label=" = </text>\\"\\\\"]' in cli("train", "-", "--format", "dot", stdin=AWKWARD).out
