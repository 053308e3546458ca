"""The views of a model agree on its figures, and on what a reader must be told about them."""

import pytest

from treecli.render.words import percent, share_text


@pytest.mark.parametrize("layout", ["text", "markdown", "html"])
def test_a_rule_with_an_error_is_not_called_perfect(cli, layout):
    data = "x,y\n" + "a,no\n" * 3000 + "a,yes\n" + "b,yes\n" * 50
    printed = cli("rules", "-", "--learner", "oner", "--format", layout, stdin=data.encode()).out
    assert ">99.9%" in printed


def test_a_share_is_rounded_neither_to_none_nor_to_all():
    shares = 0, -1e-16, 1e-5, 0.99999, 1, 1.5
    assert list(map(percent, shares)) == ["0.00%", "0.00%", "<0.01%", ">99.99%", "100.00%", "150.00%"]
    assert [share_text(1 / 200), share_text(199 / 200)] == ["<1%", ">99%"]
