"""The drawing of a tree, as SVG, PNG and dot."""

import io
import subprocess
import sys
import warnings
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import DATASETS, dataset, random_table, train, with_numeric_target
from matplotlib import font_manager
from overlaps import overlaps
from PIL import Image

import treecli
from treecli.render.drawing import layout
from treecli.render.drawing.scene import scene_of
from treecli.render.drawing.typeset import text_width, wrapped
from treecli.render.plots import fonts
from treecli.render.view import View
from treecli.support.errors import Notice

WEATHER = DATASETS / "weather.arff"
SVG = "{http://www.w3.org/2000/svg}"
LONG_NAME = "months_that_the_customer_has_been_with_us_counted_from_the_first_invoice_it_paid"
LONG = (f"{LONG_NAME},y\n" + "48,a\n60,b\n" * 6).encode()


def nodes_of(svg):
    """For each box's tooltip, its texts and its frame."""
    groups = [group for group in ElementTree.fromstring(svg).iter(f"{SVG}g") if group.find(f"{SVG}title") is not None]
    return {
        group.findtext(f"{SVG}title").partition(":")[0]: (
            [text.text for text in group.iter(f"{SVG}text")],
            group.find(f"{SVG}rect").attrib,
        )
        for group in groups
    }


def key_of(svg):
    return " ".join(text.text for text in ElementTree.fromstring(svg).findall(f"{SVG}g")[-1].iter(f"{SVG}text"))


def png_of(*arguments):
    command = [sys.executable, "-m", "treecli", *map(str, arguments), "--format", "png"]
    return subprocess.run(command, check=True, capture_output=True).stdout


def test_weather_reads_as_in_the_textbook(cli):
    svg = cli("train", WEATHER, "--format", "svg").out
    nodes = nodes_of(svg)
    assert nodes["All rows"][0] == ["outlook", "64% yes", "14 rows · 100%"]
    assert nodes["outlook = sunny"][0] == ["humidity", "60% no", "5 rows · 36%", "sunny"]
    assert nodes["humidity <= 75"][0] == ["yes", "100% correct", "2 rows · 14%", "≤ 75"]
    assert key_of(svg).startswith("play yes no ")


@pytest.mark.parametrize(("direction", "axis"), [("down", "y"), ("right", "x")])
def test_the_tree_grows_in_the_direction(cli, direction, axis):
    nodes = nodes_of(cli("train", WEATHER, "--format", "svg", "--direction", direction).out)
    places = [float(nodes[name][1][axis]) for name in ("All rows", "outlook = sunny", "humidity <= 75")]
    assert all(first + 60 < second for first, second in pairwise(places))
    assert nodes["outlook = sunny"][1][axis] == nodes["outlook = rainy"][1][axis]
    assert ("rankdir=LR" in cli("train", WEATHER, "--format", "dot", "--direction", direction).out) == (axis == "x")


def test_depth_folds_and_says_how_much(cli):
    nodes = nodes_of(cli("train", WEATHER, "--format", "svg", "--depth", 1).out)
    assert len(nodes) == 4
    assert "2 leaves folded" in nodes["outlook = rainy"][0]


def test_a_long_name_wraps_and_keeps_its_tests(cli):
    nodes = nodes_of(cli("train", "-", "--format", "svg", stdin=LONG).out)
    assert "".join(nodes["All rows"][0][:-2]) == LONG_NAME
    assert float(nodes["All rows"][1]["width"]) < 200
    assert [nodes[f"{LONG_NAME} {sign} 48"][0][-1] for sign in ("<=", ">")] == ["≤ 48", "> 48"]


def test_a_list_of_values_breaks_between_them():
    assert wrapped("Yes, No internet service, Not asked", 130, 14) == ("Yes,", "No internet service,", "Not asked")


def test_a_very_long_text_keeps_both_ends():
    lines = wrapped("in {" + ", ".join(f"value{n}" for n in range(500)) + "} or missing", 130, 14)
    assert len(lines) == 8
    assert lines[0].startswith("in {value0")
    assert " ".join(lines).endswith("value499} or missing")


def test_means_and_linear_models_are_shown(cli):
    svg = cli("train", DATASETS / "cpu.arff", "--learner", "cart", "--max-leaves", 2, "--format", "svg").out
    assert nodes_of(svg)["MMAX > 48000"][0][:3] == ["961", "sd 210", "4 rows · 2%"]
    assert key_of(svg).startswith("Mean class")
    svg = cli("train", DATASETS / "cpu.arff", "--learner", "m5p", "--format", "svg").out
    assert "LM1" in nodes_of(svg)["CHMIN <= 7.5"][0]
    assert "LM1: class = " in key_of(svg)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "the 57 training rows. A row with a missing value is shared"),
        (["-R"], "the 38 rows that the tree grew on, out of 57"),
        (["--learner", "bagging", "--member", 2], "resampled or reweighted for this tree"),
        (["--balance"], "Counts are of the real rows"),
    ],
)
def test_the_key_says_whose_rows_are_counted(cli, flags, expected):
    assert expected in key_of(cli("train", DATASETS / "labor.arff", *flags, "--format", "svg").out)


def test_rates_are_shaded_on_one_scale(cli):
    svg = cli("train", WEATHER, "--positive", "no", "--max-depth", 1, "-U", "-O", "--format", "svg").out
    overcast, rainy, sunny = (nodes_of(svg)[f"outlook = {value}"] for value in ("overcast", "rainy", "sunny"))
    assert sunny[0][:3] == ["60.0%", "#1 · lift 1.68 → no", "5 rows · 36%"]
    assert overcast[1]["fill"] > rainy[1]["fill"] > sunny[1]["fill"]
    assert key_of(svg).startswith("Rate of play = no")


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize("source", [*sorted(path.stem for path in DATASETS.glob("*.arff")), *range(24)])
def test_nothing_overlaps(source, direction):
    if isinstance(source, str):
        model = train(dataset(source), "m5p" if source == "cpu" else "j48")
    elif source % 3:
        model = train(random_table(source), unpruned=True, binary_splits=source % 3 == 1)
    else:
        model = train(with_numeric_target(random_table(source), source), "cart", max_leaves=20)
    for depth in None, 2:
        assert overlaps(scene_of(model, View(direction=direction, depth=depth))) == []


@pytest.mark.parametrize("seed", range(30))
def test_boxes_of_any_breadth_keep_their_order_and_their_distance(seed):
    random, parents, depths, path = np.random.default_rng(seed), [-1], [0], [0]
    for box in range(1, 120):
        path = path[: max(len(path) - int(random.choice([0, 0, 1, 1, 3])), 1)]
        parents.append(path[-1])
        depths.append(len(path))
        path.append(box)
    breadths = random.uniform(5, 300, len(parents))
    centres = layout.centres(parents, breadths.tolist())
    for depth in set(depths):
        for first, second in pairwise(box for box in range(len(parents)) if depths[box] == depth):
            assert centres[second] - centres[first] >= (breadths[first] + breadths[second]) / 2 - 1e-6


def test_the_estimate_of_a_width_is_not_below_the_fonts():
    for weight in "normal", "bold":
        properties = font_manager.FontProperties(family=["DejaVu Sans"], weight=weight)
        font = font_manager.get_font(font_manager.findfont(properties))
        font.set_size(100, 72)
        for text in "petalwidth", "MMAX", "Iris-versicolor", "253.41 rows · 58%", "≤ 0.25", "größe", "температура":
            font.set_text(text)
            assert font.get_width_height()[0] / 64 <= 1.04 * text_width(text, 100, weight == "bold")


def test_the_png_has_the_svgs_layout(cli, tmp_path):
    svg = cli("train", WEATHER, "--format", "svg", "-o", tmp_path / "model.json").out
    png = png_of("show", tmp_path / "model.json")
    assert png == treecli.train(WEATHER).export("png")
    assert (
        len({png, *(treecli.train(WEATHER).export("png", **own) for own in ({"depth": 1}, {"direction": "right"}))})
        == 3
    )
    image, root = Image.open(io.BytesIO(png)).convert("RGB"), ElementTree.fromstring(svg)
    assert image.size == (2 * int(root.get("width")), 2 * int(root.get("height")))
    for _, frame in nodes_of(svg).values():
        inside = 2 * float(frame["x"]) + 6, 2 * float(frame["y"]) + float(frame["height"])
        assert image.getpixel(inside) == tuple(bytes.fromhex(frame["fill"][1:]))


def test_a_tree_too_large_for_a_png_is_refused(cli):
    rows = np.random.default_rng(0).integers(4, size=(3000, 8))
    data = b"a,b,c,d,e,f,g,y\n" + "".join("v" + ",v".join(map(str, row)) + "\n" for row in rows).encode()
    run = cli("train", "-", "--header", "--learner", "id3", "--format", "png", stdin=data)
    assert (run.status, run.out) == (2, "")
    assert "--depth" in run.err


def test_a_png_is_not_sent_to_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "> tree.png" in cli("train", WEATHER, "--format", "png").err


@pytest.mark.parametrize(("word", "font"), [("天気", "Noto Sans CJK"), ("मौसम", "Noto Sans Devanagari"), ("⌒", None)])
def test_a_script_gets_an_installed_font_or_a_notice_that_names_one(tmp_path, monkeypatch, word, font):
    """The only other font is one that comes with matplotlib, and that has the last of these."""
    other = font_manager.findfont(font_manager.FontProperties("STIXGeneral"))
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [other])
    fonts.fallback_families.cache_clear()
    (tmp_path / "data.csv").write_text(f"{word},y\n" + "1.5,a\n2.5,b\n" * 4, "utf-8")
    model = treecli.train(tmp_path / "data.csv")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.export("png")
    assert [(own.category, font in str(own.message)) for own in caught] == ([(Notice, True)] if font else [])
    assert font or fonts.fallback_families(frozenset(word)) == (["STIXGeneral"], [])
    fonts.fallback_families.cache_clear()


def test_only_png_imports_matplotlib():
    code = f"import sys, treecli; m = treecli.train({str(WEATHER)!r}); m.export('svg'); m.export('html')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'matplotlib' not in sys.modules"], check=True)


def test_attributes_are_charted_side_by_side_on_one_scale(cli):
    """The gains are Quinlan's."""
    figure = treecli.explain(DATASETS / "weather.nominal.arff").plot(["outlook", "windy"])
    assert [axes.get_title()[:30].split(", ")[:2] for axes in figure.axes] == [
        ["outlook\nThe gain", "0.247"],
        ["windy\nThe gain", "0.048"],
    ]
    assert figure.axes[0].get_ylim() == figure.axes[1].get_ylim()
    both = cli("explain", WEATHER, "--attribute", "outlook,humidity").out
    assert both == "\n".join(cli("explain", WEATHER, "--attribute", name).out for name in ("outlook", "humidity"))


def test_one_attribute_may_have_a_comma_in_its_name(cli):
    assert cli("explain", "-", "--attribute", "a, b", stdin=b'"a, b",y\n' + b"p,a\nq,b\n" * 4).status == 0
