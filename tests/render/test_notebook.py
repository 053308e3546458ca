import re
from base64 import b64decode
from xml.etree import ElementTree

import pandas as pd
import pytest

import treecli

ODD = ["<img src=x onerror=alert(1)>", "$a$ & </pre>"]
FRAME = pd.DataFrame({'<b>"name"': ODD * 10, "<script>": ODD * 10})


def parsed(result):
    return ElementTree.fromstring(re.sub(r"(<img [^>]*)>", r"\1/>", result._repr_html_()))


@pytest.mark.parametrize(
    "result",
    [
        treecli.train,
        lambda data: treecli.train(data, "part"),
        treecli.cross_validate,
        treecli.explain,
        treecli.inspect,
    ],
)
def test_names_and_values_stay_text(result):
    html = parsed(result(FRAME))
    assert ODD[1] in "".join(html.itertext())
    assert not [element for element in html.iter() if element.tag == "script" or "onerror" in element.attrib]
    assert not any("$a" in text for text in html.itertext())


def test_a_tree_is_drawn_and_a_large_one_only_in_part():
    def boxes(name):
        drawing = parsed(treecli.train(treecli.sample(name))).find(".//img").get("src").partition(",")[2]
        return len(ElementTree.fromstring(b64decode(drawing)).findall("{*}g/{*}title"))

    assert boxes("weather") == 8
    assert 10 < boxes("soybean") <= 50


def test_a_long_table_of_rules_is_folded():
    rules = treecli.train(treecli.sample("soybean"), "tree")
    html = parsed(rules)
    assert len(html.findall("table/tbody/tr")) == 25
    assert len(html.findall("details/table/tbody/tr")) == len(rules.rules()) - 25
