import math

import numpy as np
import pytest
from helpers import DATASETS, dataset, table_of, train

from treecli.api.formats import render_model
from treecli.data.parsing import java
from treecli.render.reasons import reason_texts
from treecli.render.view import View
from treecli.render.words import amount, amounts

WEATHER = """\
j48 on weather: 14 rows, 4 attributes, 2 classes of play; training accuracy 100.00%

play  [yes 9, no 5]
├── outlook = sunny  [yes 2, no 3]
│   ├── humidity <= 75: yes (2)
│   └── humidity > 75: no (3)
├── outlook = overcast: yes (4)
└── outlook = rainy  [yes 3, no 2]
    ├── windy = TRUE: no (2)
    └── windy = FALSE: yes (3)

Importance by impurity: humidity 37%, windy 37%, outlook 26%
5 leaves, 8 nodes, depth 2
"""


def test_weather(cli):
    assert cli("train", DATASETS / "weather.arff").out == WEATHER


def test_depth_folds_and_says_how_to_see_the_rest(cli):
    printed = cli("train", DATASETS / "weather.arff", "--depth", 1).out
    assert "├── outlook = sunny  [yes 2, no 3] … 2 leaves\n├── outlook = overcast" in printed
    assert "--depth 2" in printed


def test_empty_branches_share_a_line_after_their_siblings():
    table = table_of([[0, 0, 0, 0, 0, 1, 1] * 2], [[0, 0, 0, 2, 2, 2, 2] * 2], [0, 0, 0, 1, 1, 2, 2] * 2, labels=[4, 3])
    assert list(render_model(train(table, "id3"), "text", View()))[3:] == [
        "├── c0 = v0: v0 (6)",
        "├── c0 = v2  [v1 4, v2 4]",
        "│   ├── x0 <= 0.5: v1 (4)",
        "│   └── x0 > 0.5: v2 (4)",
        "└── c0 in {v1, v3}: v0 (0)",
        "",
        "Importance by impurity: c0 63%, x0 37%",
        "5 leaves (2 empty), 7 nodes, depth 2",
    ]


@pytest.mark.parametrize("command", ["train", "evaluate"])
@pytest.mark.parametrize("layout", ["text", "weka"])
def test_labels_stay_text(cli, command, layout):
    data = "@relation '\\033]0;x'\n@attribute '\\033[2J' {'[bold]a','b\\nc'}\n"
    data += "@attribute y {'\\033[31m','\u202eno'}\n@data\n"
    data += "'[bold]a','\\033[31m'\n'b\\nc','\u202eno'\n" * 6
    printed = cli(command, "-", "--format", layout, stdin=data.encode()).out
    assert not {"\x1b", "\u202e"} & set(printed)
    assert "\\x1b[31m" in printed
    assert command == "evaluate" or "\\x1b[2J = [bold]a" in printed


def test_reasons_name_the_leafs_rule():
    table = dataset("weather")
    model = train(table)
    assert reason_texts(model)(model.predict(table).reasons[0]) == "rule 2: outlook = sunny AND humidity > 75"


def test_a_tree_5000_levels_deep(cli, tmp_path):
    data, model = tmp_path / "chain.csv", tmp_path / "chain.json"
    classes = np.arange(10_004) // 2 % 2
    data.write_text("x,y\n" + "".join(f"{x // 2},{'ab'[label]}\n" for x, label in enumerate(classes)))
    trained = cli("train", data, "--learner", "id3", "--prune", "pessimistic", "-C", 0.5, "-o", model)
    assert "depth 5001\n" in trained.out
    assert cli("predict", model, data).out.split()[1:] == ["ab"[label] for label in classes]


@pytest.mark.parametrize("spell", [amount, java.full])
def test_many_weights_are_spelled_as_each_would_be(spell):
    weights = 10 ** np.random.default_rng(0).uniform(-4, 17, 3000)
    weights = np.concatenate([weights, weights.round(1), weights.round(), [999_999.995, 0.995]])
    expected = [f"({spell(math.floor(100 * weight + 0.5) / 100)})" for weight in weights.tolist()]
    assert amounts(weights, spell, "(", ")").tolist() == expected
