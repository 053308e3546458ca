"""The HTML page, in headless Chromium."""

import shutil

import numpy as np
import pytest
from helpers import DATASETS
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
WEATHER = DATASETS / "weather.arff"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(cli, browser, tmp_path):
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))

    def open_page(*arguments, **more):
        (tmp_path / "page.html").write_text(cli(*arguments, "--format", "html", **more).out, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert not problems


def test_the_mouse_chooses_folds_pans_and_zooms(opened):
    page = opened("explain", WEATHER, "--rows")
    sunny = page.locator("[role=treeitem]", has_text="outlook = sunny")
    sunny.click()
    assert page.inner_text("#rule") == "IF outlook = sunny THEN no (5/2)"
    assert "humidity <= 75\t0.000\t0.971" in page.inner_text("#details")
    assert page.locator("#rows .reached td:first-child").all_inner_texts() == ["1", "2", "8", "9", "11"]
    sunny.locator(".toggle").click()
    assert page.locator("[role=treeitem]").count() == 6
    before = sunny.bounding_box()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] + 60, before["y"] + 80, steps=3)
    page.mouse.up()
    assert sunny.bounding_box()["y"] > before["y"] + 30
    page.keyboard.press("+")
    assert sunny.bounding_box()["width"] > 1.2 * before["width"]


def test_the_keyboard_chooses_and_folds(opened):
    page = opened("train", WEATHER)
    page.focus("#tree")
    for key in "ArrowRight", "ArrowDown", "ArrowDown", "ArrowRight":
        page.keyboard.press(key)
    assert page.inner_text("#rule") == "IF outlook = rainy AND windy = TRUE THEN no (2)"
    for key in "ArrowLeft", "Enter":
        page.keyboard.press(key)
    assert page.locator("[role=treeitem]").count() == 6


def test_rows_are_there_only_when_asked_for(cli):
    assert '"96"' in cli("train", WEATHER, "--format", "html", "--rows").out
    assert '"96"' not in cli("train", WEATHER, "--format", "html").out


@pytest.mark.parametrize("command", ["train", "explain", "evaluate"])
def test_labels_stay_text(opened, command):
    label = "</script><img src=x onerror=boom()><!--/*script*/"
    page = opened(command, "-", "--rows", stdin=b"a,y\n" + f"{label},{label}\nb,c\n".encode() * 6)
    assert page.locator("img").count() == 0
    assert label in page.inner_text("#details")


def test_a_large_tree_starts_folded_and_can_be_unfolded(opened):
    rows = np.random.default_rng(0).integers(4, size=(4000, 8))
    page = opened(
        "train",
        "-",
        "--learner",
        "id3",
        "--header",
        stdin=b"a,b,c,d,e,f,g,y\n" + "".join("v" + ",v".join(map(str, r)) + "\n" for r in rows).encode(),
    )
    assert page.locator("[role=treeitem]").count() < 30
    page.click("#unfold-all")
    assert page.locator("[role=treeitem]").count() > 3000
