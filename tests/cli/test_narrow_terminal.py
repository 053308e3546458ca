"""What a terminal of 80 columns keeps."""

import re
import sys

import pexpect
import pytest
from helpers import DATASETS
from rich.cells import cell_len

from treecli.render.screen import wrap


def on_terminal(command, name, *flags):
    arguments = ["-m", "treecli", command, str(DATASETS / f"{name}.arff"), *flags]
    shown = pexpect.spawn(sys.executable, arguments, encoding="utf-8", dimensions=(50, 80)).read()
    shown = shown.rpartition("\r\x1b[K")[2]  # On a busy machine a progress bar comes first, and is erased.
    lines = [line.rstrip() for line in re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown).splitlines()]
    assert max(map(len, lines)) <= 80
    return lines


@pytest.mark.parametrize("name", ["soybean", "credit-g"])
def test_a_tree_loses_nothing(cli, name):
    lines, whole = on_terminal("train", name), cli("train", DATASETS / f"{name}.arff").out
    assert re.sub(r"[\s│]", "", "".join(lines)) == re.sub(r"[\s│]", "", whole)
    assert not [line for line in lines if line.lstrip(" │")[:1] in (":", "…", "(")]


def test_each_candidate_keeps_its_threshold_and_its_verdict(cli):
    whole = cli("explain", DATASETS / "labor.arff", "--node", 0).out.splitlines()
    for short, full in zip(on_terminal("explain", "labor", "--node", "0")[4:20], whole[4:20], strict=True):
        for pattern in r"<= [\d.]+", r"[a-z ]*[a-z]$":
            assert [found.strip() for found in re.findall(pattern, short)] == [
                found.strip() for found in re.findall(pattern, full)
            ]


def test_inspect_gives_wekas_statistics():
    """These are in the Explorer's panel for the weather data."""
    text = " ".join(" ".join(on_terminal("inspect", "weather")).split())
    assert re.search(r"temperature numeric 12 .* 64 to 85; mean 73.571, sd 6.572", text)
    assert "sunny (5), overcast (4), rainy (5)" in text


@pytest.mark.parametrize("text", ["x = " + "東京都 千代田区 " * 8 + "店", "東京都千代田区" * 9, "a" * 70 + " (12/3)"])
@pytest.mark.parametrize("width", [20, 21, 50])
def test_wrapped_text_fits_in_cells_and_loses_nothing(text, width):
    lines = wrap(text, width, "  ")
    assert max(map(cell_len, lines)) <= width
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(line.startswith("  ") and line.strip() for line in lines[1:])
