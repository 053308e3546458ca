"""Names, values and numbers as they are printed."""

import math
import re
from collections.abc import Callable

import numpy as np

from treecli.data.parsing import java
from treecli.data.parsing.values import writer_of
from treecli.data.schema import Attribute, Kind
from treecli.kernels.arrays import Floats, NDArray
from treecli.support.text import printable

LEAST_AMOUNT = 0.005  # A smaller weight is printed as 0.


def value_text(attribute: Attribute, value: float) -> str:
    return spelling_of(attribute)(value)


def spelling_of(attribute: Attribute) -> Callable[[float], str]:
    return writer_of(attribute.kind)


def weka_value_text(attribute: Attribute, value: float) -> str:
    """Weka writes a threshold without an exponent."""
    if attribute.kind in (Kind.DATE, Kind.TIME):
        return value_text(attribute, value)
    return np.format_float_positional(value + 0.0, trim="-")


def weka_full_text(attribute: Attribute, value: float) -> str:
    """Weka prints the thresholds of binary splits and of OneR with all their digits."""
    return java.full(value) if attribute.kind is Kind.NUMERIC else weka_value_text(attribute, value)


def amount(weight: float) -> str:
    """Write a weight, or a number of rows, to two decimals at most."""
    return repr(math.floor(100 * weight + 0.5) / 100).removesuffix(".0")


def amounts(
    weights: Floats, spell: Callable[[float], str] = amount, before: str = "", after: str = ""
) -> NDArray[np.object_]:
    """Do the same for many weights. Each whole part and each fraction is spelled once; `spell` takes the rest."""
    hundredths = np.floor(100 * weights + 0.5)
    fractions = np.where(hundredths < 1e8, hundredths % 100, 0).astype(np.intp)
    distinct, inverse = np.unique((hundredths - fractions) / 100, return_inverse=True)
    texts = np.array([before + spell(value) + after for value in distinct.tolist()], object)[inverse]
    if len(broken := np.flatnonzero(fractions)):
        wholes = np.array([f"{before}{value:.0f}" for value in distinct.tolist()], object)
        endings = np.array([f".{fraction:02}".rstrip("0") + after for fraction in range(100)], object)
        texts[broken] = wholes[inverse[broken]] + endings[fractions[broken]]
    return texts


def percent(share: float) -> str:
    return share_text(share, 2)


def figure(value: float, decimals: int) -> str:
    return "?" if math.isnan(value) else f"{value:z.{decimals}f}"


def share_text(share: float, decimals: int = 0) -> str:
    """A percentage that is never rounded to none or to all."""
    step = 10.0 ** -(decimals + 2)
    if 1e-9 < share <= step / 2:
        return f"<{step:.{decimals}%}"
    if 1 - step / 2 <= share < 1 - 1e-9:
        return f">{1 - step:.{decimals}%}"
    return "?" if math.isnan(share) else f"{share:z.{decimals}%}"


def finite(value: float) -> float | None:
    """JSON has neither NaN nor infinity, so they become null."""
    return value if math.isfinite(value) else None


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves RMSE and Gini as they are."""
    return text[:1].upper() + text[1:]


def name_text(name: str) -> str:
    """Make a name or a nominal value safe to print. It is quoted only where it would otherwise be invisible."""
    return printable(name) if name and name == name.strip() else f"'{printable(name)}'"


def one_of(name: str, values: list[str]) -> str:
    return f"{name} = {values[0]}" if len(values) == 1 else f"{name} in {_value_set(values)}"


def none_of(name: str, values: list[str]) -> str:
    return f"{name} != {values[0]}" if len(values) == 1 else f"{name} not in {_value_set(values)}"


def _value_set(values: list[str]) -> str:
    members = (f"'{text}'" if re.search("[,{}]", text) and text[0] != "(" else text for text in values)
    return "{" + ", ".join(members) + "}"
