"""Numbers with either decimal mark, grouped digits, currency signs, percent signs and accountants' minus."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from unicodedata import normalize

import numpy as np

from treecli.kernels.arrays import Floats

_CURRENCY = r"(?:[$€£¥₹₩₽₺]|US\$|R\$|USD|EUR|GBP|CHF)"
_LOOKALIKES = str.maketrans("\u2212\u2013\u2019", "--'")
_ALIKE_DIGITS = str.maketrans("23456789", "11111111")  # These digits make no difference to the form of a number.


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    mark, group = re.escape(decimal), "[" + ("," if decimal == "." else ".") + " ']"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d*"
    digits = rf"(?={mark}?\d)(?P<whole>{whole})(?P<rest>(?:{mark}\d*)?(?:e[-+]?\d+)?)|(?P<infinite>inf|infinity)"
    before = rf"'?(?P<open>\()?(?P<sign>[-+]?) ?(?:{_CURRENCY} ?(?P<late>-?))?"
    after = rf" ?(?P<percent>%)?{_CURRENCY}?(?P<trailing>-)?(?(open)\))"
    return re.compile(f"{before}(?:{digits}){after}", re.ASCII | re.IGNORECASE)


def read_number(text: str, decimal: str) -> float:
    """Parse a number, or return NaN if the text is not one."""
    text = text if "²" not in text and "³" not in text else ""  # Otherwise 5² would be read as 52.
    found = _pattern(decimal).fullmatch(text if text.isascii() else normalize("NFKC", text).translate(_LOOKALIKES))
    if not found:
        return np.nan
    value = float(found["infinite"] or re.sub(r"\D", "", found["whole"]) + found["rest"].replace(",", "."))
    if found["percent"]:
        value = float(f"{value / 100:.15g}")
    return -value if found["open"] or "-" in (found["sign"], found["late"], found["trailing"]) else value


def read_numbers(texts: Sequence[str], decimal: str) -> Floats:
    if re.fullmatch(rf"[-+\deE{decimal}]*", "".join(texts), re.ASCII):
        with suppress(ValueError):
            return np.array([float(text.replace(",", ".") or "nan") for text in texts])
    return np.array([read_number(text, decimal) for text in texts], np.float64)


def is_number(text: str) -> bool:
    return not (np.isnan(read_number(text, ".")) and np.isnan(read_number(text, ",")))


def are_plain(texts: Sequence[str], decimal: str) -> bool:
    """Tell whether numbers are spelled as programs do, and are not codes such as `007` or too long for a double."""
    plain = rf"-?(?!0\d|\d{{16,}}\Z)(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return all(map(re.compile(plain, re.ASCII).fullmatch, texts))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return the marks that some text proves, as `1,5` does and `1,500` does not."""
    marks = set()
    for text in {text.translate(_ALIKE_DIGITS) for text in texts}:
        if "." in text or "," in text:
            fitting = [mark for mark in ".," if not np.isnan(read_number(text, mark))]
            marks |= set(fitting) if len(fitting) == 1 else set()
    return marks


def number_text(value: float) -> str:
    """Return the shortest digits that read back as the value."""
    text = repr(float(value) + 0.0).removesuffix(".0")
    return np.format_float_positional(value) if "e" in text and 1e-7 <= abs(value) < 1 else text
