"""The HTML page, opened from a file in headless Chromium."""

import io
import shutil

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import DATASETS
from PIL import Image
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
WEATHER, VOTE, LABOR = DATASETS / "weather.arff", DATASETS / "vote.arff", DATASETS / "labor.arff"
SOYBEAN, CPU = DATASETS / "soybean.arff", DATASETS / "cpu.arff"
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
NODES = "[role=treeitem]"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(cli, browser, tmp_path):
    pages, problems = [], []

    def open_page(*arguments, stdin=b"", **window):
        pages.append(page := browser.new_page(offline=True, **window))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
        run = cli(*arguments, "--format", "html", stdin=stdin)
        assert run.status == 0, run.err
        (tmp_path / "page.html").write_text(run.out, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    """It has 12,000 rows and 26 classes, and gives a tree of about a thousand leaves."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("data") / "letters.csv"
    values = random.integers(16, size=(12_000, 6))
    classes = (values[:, 0] // 4 * 7 + (values[:, 1:4].sum(axis=1) + random.integers(3, size=len(values))) // 7) % 26
    rows = (",".join([*map(str, row), chr(65 + code)]) for row, code in zip(values, classes, strict=True))
    path.write_text("\n".join(["x1,x2,x3,x4,x5,x6,letter", *rows]))
    return path


def node(page, condition):
    return page.locator(f'{NODES}[title^="{condition}:"]').first


def is_within(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    sides = ("x", "width"), ("y", "height")
    return all(
        outer[at] - 1 <= inner[at] and inner[at] + inner[size] <= outer[at] + outer[size] + 1 for at, size in sides
    )


def least_text_size(page):
    return page.evaluate(
        """() => Math.min(...[...document.querySelectorAll(".frame, .label, td, th, p")].filter((e) => e.offsetWidth)
        .map((e) => parseFloat(getComputedStyle(e).fontSize) * e.getBoundingClientRect().width / e.offsetWidth))"""
    )


def luminances(locator):
    """Those of the pixels as they are painted, whatever the browser has done to the page's colours."""
    channels = np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB")) / 255
    return np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


def column(page, table, number):
    return page.locator(f"{table} tbody tr > :nth-child({number})").all_inner_texts()


def test_on_a_phone_text_is_readable_zooms_and_the_page_scrolls(opened):
    page = opened("evaluate", VOTE, **PHONE)
    tree, session = page.locator("#tree"), page.context.new_cdp_session(page)
    assert least_text_size(page) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert all(is_within(own, tree) for own in page.locator(NODES).all())
    before = node(page, "All rows").bounding_box()["width"]
    page.tap("#zoom-in")
    assert node(page, "All rows").bounding_box()["width"] > 1.2 * before

    def touch(*fingers):
        """Each finger goes from a height to a height, in the middle of the window."""
        for step in range(9):
            points = [{"x": 195, "y": start + (end - start) * step / 8, "id": start} for start, end in fingers]
            session.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    top = tree.evaluate("(tree) => (tree.scrollIntoView(), scrollY)")
    touch((300, 100))
    for _ in range(50):
        if page.evaluate("scrollY") <= top + 100:
            page.wait_for_timeout(100)
    assert page.evaluate("scrollY") > top + 100
    touch((180, 60), (220, 340))
    assert page.evaluate("visualViewport.scale") > 1.5


@pytest.mark.parametrize("scheme", ["dark", "auto-dark", "forced light", "forced dark"])
def test_dark_and_forced_colours_are_readable(opened, scheme):
    window = {"color_scheme": "light" if "light" in scheme else "dark", "device_scale_factor": 2}
    page = opened("train", WEATHER, forced_colors="active" if "forced" in scheme else "none", **window)
    if scheme == "auto-dark":
        page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert (np.median(luminances(page.locator("h1"))) < 0.1) == ("dark" in scheme)
    leaf = node(page, "humidity > 75")
    text = luminances(leaf.locator("b"))
    assert (text.max() + 0.05) / (text.min() + 0.05) > 7
    before = luminances(page.locator("#tree"))
    leaf.click()
    assert np.count_nonzero(abs(luminances(page.locator("#tree")) - before) > 0.2) > 2000


def test_a_long_name_keeps_both_tests(opened):
    name = "months_that_the_customer_has_been_with_us_counted_from_the_first_invoice_it_paid"
    page = opened("train", "-", stdin=(f"{name},y\n" + "48,a\n60,b\n" * 6).encode())
    assert page.locator(".label").all_inner_texts() == ["", "<= 48", "> 48"]
    assert node(page, "All rows").locator("b").inner_text().replace("\n", "") == name
    assert is_within(node(page, f"{name} <= 48"), page.locator("#tree"))


def test_a_large_tree_has_an_overview_and_opens_nodes_in_view(opened, letters):
    page = opened("train", letters)
    tree = page.locator("#tree")
    assert page.locator(NODES).count() <= 70
    for _ in range(4):
        page.locator(f"{NODES}[aria-expanded=false] .toggle").last.click()
        first = int(page.locator(".chosen").get_attribute("data-index")) + 1
        assert is_within(page.locator(f"#node{first}"), tree)
    page.click("#unfold-all")
    assert page.is_visible("#blocks")
    page.click("#fit")
    blocks = page.locator("#blocks > div")
    assert sum(map(bool, blocks.all_inner_texts())) > 30
    assert page.locator("#blocks").bounding_box()["height"] > 400
    title = blocks.nth(20).get_attribute("title")
    blocks.nth(20).click()
    assert page.locator(".chosen").get_attribute("title") == title
    assert least_text_size(page) >= 11
    assert is_within(page.locator(".chosen"), tree)


def test_search_and_the_list_of_leaves(opened, cli):
    page = opened("train", SOYBEAN)
    rules = [line for line in cli("rules", SOYBEAN, "--learner", "tree").out.splitlines() if " IF " in line]
    assert column(page, "#leaves", 2) == [rule.split(" IF ")[1].split(" THEN ")[0] for rule in rules]
    assert len({swatch.get_attribute("style") for swatch in page.locator("#key .swatch").all()}) == 19
    page.fill("#search", "anthracnose")
    assert set(page.locator(".match b").all_inner_texts()) == {"anthracnose"}
    assert column(page, "#leaves", 3) == ["anthracnose"] * sum("= anthracnose" in rule for rule in rules)
    first = page.inner_text("#rule")
    page.press("#search", "Enter")
    assert page.inner_text("#rule") != first
    assert is_within(page.locator(".chosen"), page.locator("#tree"))
    page.fill("#search", "fruit-spots")
    assert len(column(page, "#leaves", 2)) == sum("fruit-spots" in rule for rule in rules)
    page.fill("#search", "")
    for _ in range(2):
        page.click("#leaves th button:text-is('Rows')")
    sizes = list(map(float, column(page, "#leaves", 4)))
    assert sizes == sorted(sizes, reverse=True)
    page.locator("#leaves tbody button").first.click()
    assert column(page, "#leaves", 2)[0] in page.inner_text("#rule")


def test_conditions_on_one_attribute_are_merged(opened):
    page = opened("train", DATASETS / "iris.arff")
    page.fill("#search", "Iris-versicolor")
    assert page.inner_text("#rule") == "IF 0.6 < petalwidth <= 1.7 AND petallength <= 4.9 THEN Iris-versicolor"


def test_a_key_near_the_root_of_many_rows_makes_few_elements(opened, letters):
    page = opened("train", letters, "--rows")
    page.keyboard.press("ArrowDown")
    reached = page.inner_text("#details p").split("; ")[1].split()[0]
    assert page.inner_text("#reaching").startswith(f"{int(reached):,} of the 12,000 rows of letters.csv")
    assert page.locator("#rows tbody tr").count() == 50
    assert page.evaluate("view.nodes.filter((node) => node.isLeaf).length") > 900
    assert page.evaluate(
        "new Set(content.rows.routes[0].stops.flat()).size == view.nodes.filter((n) => n.isLeaf).length"
    )


def test_rows_that_are_shared_add_up_to_the_nodes_count(opened):
    page = opened("explain", LABOR, "--rows")
    page.click("#unfold-all")
    for own in page.locator(NODES).all():
        own.dispatch_event("click")
        page.locator("#rows > button").dispatch_event("click")
        count = float(own.get_attribute("title").rsplit(" row", 1)[0].split()[-1])
        shares = [float(text.lstrip("<")) for text in column(page, "#rows", 2)]
        assert sum(shares) == pytest.approx(count, abs=0.005 * len(shares))
        assert page.inner_text("#reaching").startswith(f"{len(shares)} of the 57 rows of labor.arff")


@pytest.mark.parametrize(
    ("arguments", "whose"),
    [
        (["train", LABOR, "-R"], "counts are of the 38 rows that the tree grew on, out of 57"),
        (["evaluate", LABOR, "--split", 66], "counts are of the 57 training rows"),
        (
            ["evaluate", DATASETS / "segment-challenge.arff", "-T", DATASETS / "segment-test.arff"],
            "1,500 training rows",
        ),
    ],
)
def test_counts_say_whose_they_are(opened, arguments, whose):
    page = opened(*arguments, "--rows")
    page.locator("#rows .scroll").evaluate("(list) => list.scrollTop = 300")
    page.keyboard.press("ArrowDown")
    text = page.inner_text("#reaching")
    assert whose in text
    assert ("of the 810 rows of segment-test.arff" if "-T" in arguments else "of the 57 rows of labor.arff") in text
    heading, first = (page.locator(f"#rows {part} th").first.bounding_box() for part in ("thead", "tbody"))
    assert first["y"] >= heading["y"] + heading["height"] - 1


def test_the_confusion_matrix_keeps_its_headings_and_marks_what_matters(opened):
    page = opened("evaluate", SOYBEAN, viewport={"width": 600, "height": 480})
    assert page.locator(".matrix").bounding_box()["y"] < page.locator("#tree").bounding_box()["y"]
    frame = page.locator(".scroll:has(.matrix)")
    assert frame.evaluate("(frame) => (frame.scrollTo(9999, 9999), frame.scrollLeft > 100 && frame.scrollTop > 100)")
    assert is_within(page.locator(".matrix tbody th").last, frame)
    assert is_within(page.locator(".matrix thead th").last, frame)
    assert sum(map(int, page.locator(".matrix .right").all_inner_texts())) == 625
    assert (
        page.locator(".matrix .large").get_attribute("title") == "frog-eye-leaf-spot predicted as alternarialeaf-spot"
    )


def test_keys_work_at_once_the_panel_starts_at_its_rule_and_the_tree_refits(opened):
    page = opened("explain", SOYBEAN)
    page.locator("#details").evaluate("(panel) => panel.scrollTop = 400")
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#rule").startswith("IF leafspot-size = lt-1/8")
    assert is_within(page.locator("#rule"), page.locator("#details"))
    page = opened("train", WEATHER)
    before = node(page, "All rows").bounding_box()["width"]
    page.set_viewport_size({"width": 420, "height": 720})
    expect(page.locator("#scene")).not_to_have_attribute("style", "transform: scale(1.15);")
    assert node(page, "All rows").bounding_box()["width"] < before
    assert all(is_within(own, page.locator("#tree")) for own in page.locator(NODES).all())
    page.click("#fit")
    for key in "ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown":
        page.keyboard.press(key)
    assert page.inner_text("#rule") == "IF outlook = rainy AND windy = TRUE THEN no"
    for key in "ArrowUp", "Enter":
        page.keyboard.press(key)
    assert page.locator(NODES).count() == 6


def test_the_mouse_chooses_folds_and_pans(opened):
    page = opened("explain", WEATHER, "--rows")
    sunny = node(page, "outlook = sunny")
    sunny.click()
    assert "humidity <= 75" in page.inner_text("#details table >> nth=1")
    assert column(page, "#rows", 1) == ["1", "2", "8", "9", "11"]
    sunny.locator(".toggle").click()
    assert page.locator(NODES).count() == 6
    for _ in range(5):
        page.keyboard.press("+")
    sunny.hover()
    before = sunny.bounding_box()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 - 60, before["y"] + before["height"] / 2, steps=3)
    page.mouse.up()
    assert sunny.bounding_box()["x"] < before["x"] - 30


@pytest.mark.parametrize("direction", ["down", "right"])
def test_no_nodes_overlap(opened, direction):
    page = opened("train", SOYBEAN, "--direction", direction, "--depth", 99)
    boxes = page.locator(".frame, .label:not(:empty)").evaluate_all(
        "(all) => all.map((e) => e.getBoundingClientRect()).map((r) => [r.left, r.top, r.right, r.bottom])"
    )
    left, top, right, bottom = np.array(boxes).T
    assert len(boxes) > 170
    meeting = (left < right[:, None]) & (top < bottom[:, None])
    assert np.count_nonzero(meeting & meeting.T) == len(boxes)
    assert page.locator(".frame").evaluate_all("(all) => all.every((e) => e.scrollWidth <= e.clientWidth)")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["explain", WEATHER, "--rows", "-C", 0.001], "Faded, dashed nodes were grown and then removed"),
        (["evaluate", DATASETS / "iris.arff"], "MCC is Matthews's"),
        (["evaluate", CPU, "--learner", "cart"], "Predicted against actual"),
        (["train", CPU, "--learner", "m5p"], "RMSE is each model's"),
        (["evaluate", DATASETS / "diabetes.arff", "--learner", "segments", "-x", 2], "Rate of class = tested_positive"),
        (["rules", CPU, "--learner", "m5rules"], " * MMAX"),
        (["evaluate", WEATHER, "--learner", "ripper", "--rows"], "The first rule that matches decides"),
        (["train", WEATHER, "--learner", "forest", "--trees", 5], "Out-of-bag accuracy"),
    ],
)
def test_each_kind_of_page_is_accessible(opened, arguments, expected):
    page = opened(*arguments)
    assert expected in page.inner_text("main")
    for scheme in ("light", "dark") if "--rows" in arguments else ("light",):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        serious = [own for own in violations if own["impact"] in ("serious", "critical")]
        assert [(own["id"], own["nodes"][0]["html"]) for own in serious] == []


@pytest.mark.parametrize("command", ["train", "explain", "evaluate"])
def test_labels_stay_text(opened, command):
    label = "</script><img src=x onerror=boom()><!--/*script*/"
    page = opened(command, "-", "--rows", stdin=b"a,y\n" + f"{label},{label}\nb,c\n".encode() * 6)
    assert page.locator("img").count() == 0
    assert label in page.inner_text("#details")
