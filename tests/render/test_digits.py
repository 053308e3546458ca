import numpy as np
import pytest

from treecli.render.digits import Digits, aligned_to


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1), (0, 1e-9), (0, 1e20), (0, 1e-200)])
def test_many_figures_read_as_each_does_alone(offset, scale):
    random = np.random.default_rng(0)
    means = offset + scale * random.normal(size=3000).round(3)
    deviations = scale * random.exponential(size=3000).round(3) * (random.random(3000) < 0.9)
    digits = Digits(offset, scale)
    one_by_one = map(digits.mean, means.tolist(), deviations.tolist(), strict=True)
    assert digits.means(means, deviations).tolist() == list(one_by_one)
    assert digits.spreads(deviations).tolist() == list(map(digits.spread, deviations.tolist()))


def test_the_largest_number_is_not_rounded_up():
    assert Digits(0, 1e308).mean(np.finfo(float).max, 1e308) == "1.7976931348623157e+308"


@pytest.mark.parametrize(
    ("scale", "value", "text"),
    [
        (12.3, 0.456, "0.46"),
        (12.3, -1e-9, "0.00"),
        (123456.7, 123456.7, "123457"),
        (2e-9, 5e-10, "0.500e-9"),
        (2e-15, 30, "3.000e1"),
        (2e20, np.nan, "?"),
    ],
)
def test_aligned_figures_end_at_the_fourth_digit_of_their_scale(scale, value, text):
    assert aligned_to(scale)(value) == text
