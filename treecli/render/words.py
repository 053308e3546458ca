"""Names, labels and numbers as they are printed."""

import math
import re
from collections.abc import Callable

import numpy as np

from treecli.data.schema import Attribute, Kind
from treecli.data.spelling import java
from treecli.data.spelling.numbers import number_text
from treecli.kernels.arrays import Floats, NDArray
from treecli.support.text import printable


def value_text(attribute: Attribute, value: float) -> str:
    if attribute.kind is Kind.DATE:
        from treecli.data.spelling.dates import date_text

        return date_text(value)
    return number_text(value)


def weka_value_text(attribute: Attribute, value: float) -> str:
    """Never with an exponent."""
    return (
        value_text(attribute, value)
        if attribute.kind is Kind.DATE
        else np.format_float_positional(value + 0.0, trim="-")
    )


def weka_full_text(attribute: Attribute, value: float) -> str:
    """With all its digits, as Weka prints the thresholds of binary splits and of OneR."""
    return java.full(value) if attribute.kind is Kind.NUMERIC else weka_value_text(attribute, value)


def amount(weight: float) -> str:
    """A weight, to two decimals at most."""
    return repr(math.floor(100 * weight + 0.5) / 100).removesuffix(".0")


def amounts(weights: Floats, spell: Callable[[float], str] = amount) -> NDArray[np.object_]:
    """The same for many weights, each distinct one spelled once."""
    distinct, places = np.unique(np.floor(100 * weights + 0.5), return_inverse=True)
    return np.array([spell(hundredths / 100) for hundredths in distinct.tolist()], object)[places]


def percent(share: float) -> str:
    return "?" if math.isnan(share) else f"{100 * share:.2f}%"


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def label_text(label: str) -> str:
    """Quoted only where it would otherwise be invisible."""
    return printable(label) if label and label == label.strip() else f"'{printable(label)}'"


def one_of(name: str, labels: list[str]) -> str:
    return f"{name} = {labels[0]}" if len(labels) == 1 else f"{name} in {_label_set(labels)}"


def none_of(name: str, labels: list[str]) -> str:
    return f"{name} != {labels[0]}" if len(labels) == 1 else f"{name} not in {_label_set(labels)}"


def _label_set(labels: list[str]) -> str:
    return (
        "{" + ", ".join(f"'{text}'" if re.search("[,{}]", text) and text[0] != "(" else text for text in labels) + "}"
    )
